// Credentials that end up in logs. Best effort: whoever sends a draft still reads it first.

const HIDDEN = "***";
const SECRET_NAME =
  "(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret|account|client)[-_]?key(?:[-_]?data)?)";

const SECRETS: [RegExp, string][] = [
  // A key whose end was cut off is hidden as far as its Base64 goes.
  [/(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(?:(?:\s|\\[nr])+[A-Za-z\d+/=]{4,})+/g, `$1 ${HIDDEN}`],
  [/\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hvs\.|[sr]k_live_|sk-|ya29\.|sha256~)[\w.-]{16,}/g, HIDDEN],
  [/\b(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35})/g, HIDDEN],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, HIDDEN],
  [/(hooks\.slack\.com\/services\/)[\w/]+/g, `$1${HIDDEN}`],
  [/(:\/\/[^\s/:@]{0,100}:)[^\s/]{1,200}@/g, `$1${HIDDEN}@`],
  [/\b(authorization\\?"?[:=] ?(?:\[\]string\{|\[)?\\?"?(?:[a-z]{4,10} )?)[\w.~+/=-]{6,}/gi, `$1${HIDDEN}`],
  [/\b(Bearer )[\w.~+/=-]{16,}/g, `$1${HIDDEN}`],
  [/\b((?:set-)?cookie: ?)[^\s=]{1,100}=[^\r\n]+/gi, `$1${HIDDEN}`],
  [/([?&](?:sig|signature|x-(?:amz|goog)-signature|key)=)[^\s&"']+/gi, `$1${HIDDEN}`],
  [new RegExp(String.raw`(--[\w-]{0,30}${SECRET_NAME}(?: |", ?"))(?!-)[^\s"']+`, "gi"), `$1${HIDDEN}`],
  [
    new RegExp(String.raw`(${SECRET_NAME}\\?["']? ?[:=]\s{0,40}(?:\(string\) \(len=\d+\) )?\\?["'])[^"'\r\n\\]+`, "gi"),
    `$1${HIDDEN}`,
  ],
  [new RegExp(String.raw`(${SECRET_NAME}(?:=|:(?:\(string\)|(?=\w))))[^\s"'&,;\\)\]}]+`, "gi"), `$1${HIDDEN}`],
  // After "token: " comes as often the rest of a wrapped error, so the value must have a digit or a sign.
  [new RegExp(String.raw`(${SECRET_NAME}(?: =|:) )(?=[a-z]{0,60}[\d+/_!@$%-])[^\s"',;]{6,}`, "gi"), `$1${HIDDEN}`],
];

export function maskSecrets(text: string): string {
  return SECRETS.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}
