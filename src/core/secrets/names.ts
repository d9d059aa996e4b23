// Which names of fields, variables, headers and flags hold a credential.

/** Part of every such name, so that most text needs no closer look. */
export const NAME_HINT =
  /pass|pwd?\b|secret|token|cred|auth|cookie|key|jwt|bearer|dockerc|session|psk|assertion|[-_]pat\b|(?:\b|_)pin\b|pin[-_]?code/i;

const PASSWORD =
  /(?:passw(?:or)?ds?|passphrase|passcode)$|^(?:db|root|admin|user|smtp|sql|mysql|redis|pg|store|key)?(?:pass|pwd?)$/;
const CREDENTIAL =
  /(?:secrets?|tokens?|credentials?|(?:api|access|secret|private)keys?|sessionid)$|^(?:creds|auth|authorization|cookie|jwt|bearer|psk|dockerconfigjson|dockercfg)$/;
const KIND_OF_KEY =
  /^(?:api|access|account|admin|app|application|auth|client|deploy|encryption|hmac|licen[cs]e|master|preshared|priv|private|secret|session|shared|signing|ssh|storage|subscription|tls|unseal|webhook)$/;
const TWO_WORDS = /^(?:session id|client assertion|\w+ pat)$/;
/** Suffixes that do not change what a name holds: `client-key-data`, `tokenString`, `password2`. */
const QUALIFIER =
  /^(?:\d+|b|base|bytes|ci|confirm|confirmation|data|dev|env|hash|header|hex|json|new|old|pem|plain|prod|production|raw|staging|str|string|test|text|val|value)$/;
/** Cursors of a paged list, counts, and the names of Kubernetes' pull secrets. It is matched against whole words. */
const HARMLESS =
  /(?:^| )(?:(?:(?:next ?)?page|continue|continuation|next|resume|max|num) ?tokens?|(?:image ?)?pull ?secrets?)$|^(?:all|first|last|must|should) ?pass$/;
/** In other spellings, a pin is mostly a wire or a fixed version. */
const PIN = /(?:^|_)PIN$|[Pp]in[-_]?[Cc]ode$|PIN_?CODE$/;

function wordsOf(name: string): string[] {
  const words = (
    name.replace(/pass[-_]?(?:word|phrase|code)s?/i, "_password_").match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []
  ).map((word) => word.toLowerCase());
  while (words.length > 1 && QUALIFIER.test(words.at(-1) ?? "")) words.pop();
  return words;
}

/** Only the end of a name counts: `SecretName` and `tokenTTL` hold no secret. */
export function isSecretName(name: string): boolean {
  if (name.length > 100 || !NAME_HINT.test(name) || /^(?:PWD|PASS)$/.test(name)) return false;
  if (PIN.test(name)) return true;
  const words = wordsOf(name);
  if (HARMLESS.test(words.join(" "))) return false;
  const [last = "", before = ""] = words.toReversed();
  if (last === "key") return KIND_OF_KEY.test(before);
  return PASSWORD.test(last) || CREDENTIAL.test(last) || TWO_WORDS.test(`${before} ${last}`);
}

/** A password may be a plain word. Other credentials are generated, so a plain word after their name is prose. */
export function isPasswordName(name: string): boolean {
  return PIN.test(name) || PASSWORD.test(wordsOf(name).at(-1) ?? "");
}

const NO_VALUE =
  /^(?:|<?nil>?|null|none|true|false|<none>|\(absent\)|…|\.{3}|\*+|\[?<?redacted>?\]?|x{3,}|0xc[\da-f]{9}|0x1[04]0[\da-f]{8}|\$\{\{?[^}]*\}\}?|\$\([\w ]*\)|%[svq])$/i;

/** Not empty, a flag, a pointer's address, a template's placeholder, or hidden already. */
export function isValue(text: string): boolean {
  return !NO_VALUE.test(text.trim());
}

const PLACE_OR_TIME =
  /^(?:\/(?:var|etc|run|tmp|home|root|mnt|Users)\/\S+|\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\d{4}-\d\d-\d\dT[\d:.+Z-]+|[a-z]+\.Err[A-Z][A-Za-z]*)$/;

/** As in OAuth's `invalid_grant`. */
const ERROR_CODE =
  /(?:^|[-_])(?:invalid|denied|expired|error|unauthorized|unsupported|unavailable)(?:$|[-_])|^bad[-_]|[-_]not[-_](?:found|held)$/;

/** A file, an address, a time or an error: what a sentence says about a credential. */
export function isAboutCredential(word: string): boolean {
  return PLACE_OR_TIME.test(word) || (/^[a-z]+(?:[-_][a-z]+)+$/.test(word) && ERROR_CODE.test(word));
}

/** Whether a word has something that prose has not: a digit among letters, a sign, or a capital inside. */
export function looksGenerated(word: string): boolean {
  return word.length >= 6 && /[\d+/=_!@#$%^&*~]|[a-z][A-Z]|\w-\w+-\w/.test(word);
}
