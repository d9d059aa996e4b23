// Version 1 files hold signatures that were made by older rules. To compare a failure with one, its signature is made
// again by those rules.
import { Reading, readingOf } from "../failures/messages/likelihood";
import type { Failure } from "../model";
import { gistOf } from "./gist";
import { isBare, sameSignature } from "./same";
import { failureOfMessage, identifyingMessage, type Signature, signatureOf } from "./signature";
import { collapseSpace } from "./volatile";

const SECRET_NAME =
  "(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret|account|client)[-_]?key(?:[-_]?data)?)";

/** Part of the stored format, so never to be changed. What they yield is only compared, and never shown or saved. */
const MASKS: [RegExp, string][] = [
  [/(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(?:(?:\s|\\[nr])+[A-Za-z\d+/=]{4,})+/g, "$1 ***"],
  [/\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hvs\.|[sr]k_live_|sk-|ya29\.|sha256~)[\w.-]{16,}/g, "***"],
  [/\b(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35})/g, "***"],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, "***"],
  [/(hooks\.slack\.com\/services\/)[\w/]+/g, "$1***"],
  [/(:\/\/[^\s/:@]{0,100}:)[^\s/]{1,200}@/g, "$1***@"],
  [/\b(authorization\\?"?[:=] ?(?:\[\]string\{|\[)?\\?"?(?:[a-z]{4,10} )?)[\w.~+/=-]{6,}/gi, "$1***"],
  [/\b(Bearer )[\w.~+/=-]{16,}/g, "$1***"],
  [/\b((?:set-)?cookie: ?)[^\s=]{1,100}=[^\r\n]+/gi, "$1***"],
  [/([?&](?:sig|signature|x-(?:amz|goog)-signature|key)=)[^\s&"']+/gi, "$1***"],
  [new RegExp(String.raw`(--[\w-]{0,30}${SECRET_NAME}(?: |", ?"))(?!-)[^\s"']+`, "gi"), "$1***"],
  [
    new RegExp(String.raw`(${SECRET_NAME}\\?["']? ?[:=]\s{0,40}(?:\(string\) \(len=\d+\) )?\\?["'])[^"'\r\n\\]+`, "gi"),
    "$1***",
  ],
  [new RegExp(String.raw`(${SECRET_NAME}(?:=|:(?:\(string\)|(?=\w))))[^\s"'&,;\\)\]}]+`, "gi"), "$1***"],
  [new RegExp(String.raw`(${SECRET_NAME}(?: =|:) )(?=[a-z]{0,60}[\d+/_!@$%-])[^\s"',;]{6,}`, "gi"), "$1***"],
];
const RANDOM_PART = /0x[\da-f]+|\d{5,}/g;
/** Version 1 kept the place that a library prints first, and the links that Prow's page adds to a copy. */
const NOT_THE_MESSAGE = /^[\w.-]+\.go:#: |\[\]\(https?:\/\/[^\s)]*\)#?/g;

const written = new WeakMap<Failure, Signature>();

export function matchesVersion1(stored: Signature, failure: Failure): boolean {
  const theirs = { ...stored, message: stored.message.replace(NOT_THE_MESSAGE, "") };
  // Version 1 sometimes stored no file or spec name. That is forgiven only where the message itself is distinctive.
  const isTelling = stored.kind === "assertion" && !isBare(theirs);
  const ours = written.get(failure) ?? signatureByOldRules(failure);
  written.set(failure, ours);
  return sameSignature(theirs, {
    ...ours,
    ...(isTelling && stored.files.length === 0 && { files: [] }),
    ...(isTelling && !stored.test && failure.framework === "ginkgo" && { test: undefined }),
  });
}

/**
 * Version 1 identified a test by its first failing message. Today a later one, from an assertion library, may be
 * chosen.
 */
export function isFirstMessageOf(stored: Signature, failure: Failure): boolean {
  const first = failure.messages.find(
    (message) => message.role === "failure" || (!message.known && readingOf(message) >= Reading.Clear),
  );
  if (!first || failure.kind !== "assertion" || stored.test !== signatureOf(failure).test) return false;
  return first.text !== failure.message && matchesVersion1(stored, failureOfMessage(failure, first));
}

function signatureByOldRules(failure: Failure): Signature {
  const { kind, test, files, functions } = signatureOf(failure);
  return {
    kind,
    test: test && mask(collapseSpace(failure.test ?? "")).replace(RANDOM_PART, "#"),
    files,
    functions,
    message: gistOf(mask(identifyingMessage(failure))),
  };
}

function mask(text: string): string {
  return MASKS.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}
