// Credentials that their own shape gives away, whatever they are called.
import { providerTokensIn } from "./secretlint";
import { type Span, spansOf } from "./span";

/** What Secretlint lacks, or takes only at its full length: a log often cuts a token short. */
const SHAPES = [
  /(?<![A-Za-z\d])(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hvs\.|[sr]k_(?:live|test)_|(?<![a-z\d]-)sk-|ya29\.|sha256~|whsec_|AGE-SECRET-KEY-)[\w.-]{16,}/dg,
  /\bhf_[A-Za-z\d]{30,}/dg,
  /\b(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35})/dg,
  /(?<![A-Za-z\d-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/dg,
  // A PEM block in Base64, as a kubeconfig holds it.
  /LS0tLS1CRUdJTi[A-Za-z\d+/]{0,16}(?:UFJJVkFUR|BSSVZBVE|QUklWQVRF)[A-Za-z\d+/=]*/dg,
  // Go's HTTP errors quote the whole URL, and these have the credential in their path.
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/([\w/@-]+)/dg,
  /\/bot\d{6,12}:([\w-]{30,})/dg,
  /\b[Bb]earer[ _](?=[a-z]{0,60}[A-Z\d])([\w.~+/=-]{8,})/dg,
  /\bBasic (?=[a-z]{0,60}[A-Z\d][a-z]{0,60}[A-Z\d])([A-Za-z\d+/]{8,}={0,2})/dg,
  /[?&](?!code=(?:not_?found|[a-z]{1,12})(?:[\s&"]|$))(?:sig|signature|x-(?:amz|goog)-signature|key|code)=([^\s&"'\\]{6,})/dgi,
  // A webhook's signature, with which its request can be sent again.
  /-signature(?:-\d{1,3})?\\?"?: ?\[?\\?"?(?:t=\d{1,12},)?(?:sha\d{1,3}|v\d)=([\da-f]{16,})/dgi,
  // A URL's password, which may hold a bare `@` or `/`, but is no port.
  /:\/\/(?!sha256:)[^\s/:@"]{0,200}:(?!\d{1,5}[/?])([^\s"]{1,300}?)@(?=[\w[.-][^\s@/"]{0,300}(?:[\s/"]|$)|\/)/dg,
  // A user part with no password is a token, unless it is a short word such as `git`. So is a long, generated one.
  /:\/\/(?![a-z][a-z.-]{0,10}@)([^\s/:@"]{1,500})(?::(?:x-oauth-basic)?)?@/dg,
  /:\/\/(?=[\w-]{0,100}\d)([\w-]{16,500}):[^\s/@"]{1,300}@/dg,
  // The data source names of the MySQL and Oracle drivers.
  /(?<![^\s"'`=(:,{[])(?![A-Z]\w{0,40}:[\w.-]{1,64}:)[\w.-]{1,64}:(?!\/\/)([^\s"]{1,200}?)@(?:(?:tcp[46]?|unix|cloudsql)\(|\/\w)/dg,
  /(?<![^\s"'=:])\w{1,64}\/([^\s"/@]{1,100})@(?:\/\/)?[\w.-]{1,200}:\d{2,5}\/\w/dg,
  /\b[Ii](?:DENTIFIED BY|dentified by) '([^'\n]{1,200})'/dg,
  // `key` alone names a map's key as often as a credential, so the value must look generated.
  /\b[A-Z][A-Z\d_]{0,60}_KEY=["']?(?=[\w+/-]{0,100}\d)([\w+/=-]{8,})/dg,
  /\b[Kk]ey"?[:=] ?"?(?=[a-z\d]{0,100}[A-Z])(?=[A-Za-z]{0,100}\d)([A-Za-z\d+=]{24,})/dg,
  // Names that fields.ts misses: those of several words, those such as `token_for_ci`, and those set apart from the
  // value.
  generatedAfter(
    "(?:api|access|secret|private|signing|encryption|license) key|client secret",
    String.raw`(?: provided| is| was)?(?::| =)? ["'\x60]?`,
  ),
  generatedAfter(
    String.raw`\b(?:token|password|secret)_[a-z_]{1,40}(?<!name|file|path|ur[il]|ref|uid)|secret[-_]?id|[a-z]_?key|otp[-_]?seed|access_?signature`,
    '"?(?::| ?=) ?"?',
  ),
  generatedAfter(
    "password|token|secret|api[-_]?key",
    String.raw`(?: -> | [([]|"?:\n\s{1,80}"?|", ?"|%3D|&quot;: ?&quot;)`,
  ),
  /\b(?:redis-cli (?:[^\n]{0,200}? )?-a|ldap\w{1,10} (?:[^\n]{0,200}? )?-w) ["']?([^\s"']+)/dg,
  /\bAUTH (?=[A-Za-z]{0,60}\d)([\w+/=-]{8,})/dg,
  /\bSetBasicAuth\("[^"\n]{0,100}", "([^"\n]{1,200})"/dg,
  // A URL that lost its scheme.
  /(?<![^\s"'=])[\w.-]{1,64}:(?!\/\/)([^\s"@/:]{6,200})@[\w.-]{1,200}:\d{2,5}\b/dg,
  /\b(?:curl|etcdctl) [^\n]{0,500}?(?:-u|--user)[ =]["']?[^\s:]{1,100}:([^\s"']+)/dg,
  /\b(?:mysql\w{0,10} (?:[^\n]{0,200}? )?-p|(?:sshpass|login) (?:[^\n]{0,200}? )?-p )["']?([^\s"']+)/dg,
];

const KEY_BEGINS = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;
/** What stands between two lines of a key: line ends, also escaped, and the quotes and signs of a diff. */
const KEY_LINE =
  /(?:\s|\\+[nrt]|["',+`]|(?<=\s)-(?=\s)|(?<=\n)-(?!--)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|\.\.\. \/\/[^\n]*){0,200}([A-Za-z\d+/]{2,}={0,2})(?=["'`\r\n\\….]| [-A-Za-z\d+/]|\s*$|[}\])])/dy;

export function shapedSecretsIn(text: string): Span[] {
  return [...providerTokensIn(text), ...SHAPES.flatMap((shape) => spansOf(shape, text)), ...privateKeysIn(text)];
}

/**
 * Matches a generated value after a name. To tell it from an object's name, it needs a digit, and either a capital or
 * 20 characters without a dash.
 */
function generatedAfter(name: string, separator: string): RegExp {
  const eitherCase = name.replace(/\\.|\[[^\]]*\]|[a-z]/g, (part) =>
    part.length === 1 ? `[${part}${part.toUpperCase()}]` : part.replace("a-z", "a-zA-Z"),
  );
  const generated = String.raw`(?=[A-Za-z_+-]{0,100}\d)(?=[\w+-]{0,100}[A-Z]|(?=\d{0,100}[a-z])[a-z\d]{20})([\w+/=-]{10,})`;
  return new RegExp(`(?:${eitherCase})${separator}${generated}`, "dg");
}

/** A key whose end was cut off is hidden as far as its Base64 goes. */
function privateKeysIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const header of text.matchAll(KEY_BEGINS)) {
    KEY_LINE.lastIndex = header.index + header[0].length;
    for (let line = KEY_LINE.exec(text); line; line = KEY_LINE.exec(text)) {
      const [start, end] = line.indices?.[1] ?? [0, 0];
      spans.push({ start, end });
    }
  }
  return spans;
}
