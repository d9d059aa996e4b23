// What people say about other issues: "Duplicate of #12", "that one is something else, I opened #34".
import type { Issue } from "../model";
import { statementsIn } from "./sentences";

const REFERENCE = String.raw`(https?:\/\/[^\s)>\]]{1,200}\/issues\/\d+|(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d+)`;
const LEADS_ON = String.raw`dup(?:e|licate[sd]?)?(?: of| to| with| by)?|same (?:\w+ )?as|in favou?r of|superseded by|(?:fold|merg|consolidat)(?:ed|ing)(?: \w+){0,2} into|track(?:ed|ing)(?: \w+){0,3} (?:in|by|at|under)`;
const DUPLICATE = new RegExp(String.raw`\b(?:${LEADS_ON}):? (?:issue )?[[(<]?${REFERENCE}`, "i");
const ANY_REFERENCE = new RegExp(REFERENCE);
const MARKED_DUPLICATE = new RegExp(String.raw`^\/?duplicate(?: of)? ${REFERENCE}`, "i");
const RETRACTED = /\bnot (?:a |really a )?dup|^\/reopen/im;
const DISOWNS =
  /\b(?:something else|(?:different|separate|unrelated) (?:failure|issue|problem|bug|error|flake|cause|one|assertion|symptom)|(?:file|report) (?:it|that|this) separately|not the same (?:failure|issue|problem|bug|error|flake)|(?:is|looks|seems|that's) (?:unrelated|different)(?:[.:;,]| from this| to this)|its own issue|wrong issue|nothing to do with|(?:not|n't) belong here)/i;
const REFILED = new RegExp(
  String.raw`\b(?:(?:filed|opened|raised|created)(?: (?:it|that|this|as|issue))*|(?:split|moved)(?: \w+){0,3} (?:to|into|as)) ${REFERENCE}`,
  "i",
);
const FIX = /\b(?:fix|PR|pull request|patch|skip|upstream)/i;
const ASIDE =
  /\b(?:relate|similar|also|x?ref\b|follow-?up|remain|rest\b|other|separate|different|split|seen|again|caused|since|resolved|solved|done|addressed|merged|revert|block)/i;
const SCANNED_LENGTH = 4000;
/** The comment that closes an issue, and a bot's reply to it. */
const CLOSING_COMMENTS = 2;
const SHORT_COMMENT = 200;

/** The issue that this one is a duplicate of. For an open issue, only an explicit "Duplicate of #N" counts. */
export function duplicateOf({ state, body, comments, labels }: Issue): string | undefined {
  const thread = [body, ...comments].map((text) => text.slice(-SCANNED_LENGTH));
  const standing = thread.slice(thread.findLastIndex((text) => RETRACTED.test(text)) + 1);
  const latest = (pattern: RegExp, texts: string[]): string | undefined =>
    texts
      .filter((text) => /#\d|\/issues\/\d/.test(text))
      .flatMap(statementsIn)
      .map((sentence) => pattern.exec(sentence.trim())?.[1])
      .findLast(Boolean);
  if (state === "open") return latest(MARKED_DUPLICATE, standing);

  const talk = standing.length > comments.length ? standing.slice(1) : standing;
  // A short closing comment that names another issue marks a duplicate, however it is worded.
  const lastWords = talk.slice(-CLOSING_COMMENTS).filter(({ length }) => length < SHORT_COMMENT);
  const pointers = labels.some((label) => /duplicate/i.test(label)) ? talk : lastWords;
  const elsewhere = pointers.filter((text) => !FIX.test(text) && !ASIDE.test(text));
  return latest(DUPLICATE, talk) ?? latest(MARKED_DUPLICATE, standing) ?? latest(ANY_REFERENCE, elsewhere);
}

/** Whether a comment says that the failure pasted in or before it does not belong here, and where it went. */
export function disowning(prose: string): { movedTo?: string } | undefined {
  const head = prose.slice(0, SCANNED_LENGTH);
  const refiled = REFILED.exec(head)?.[1];
  if (DISOWNS.test(head)) return { movedTo: refiled ?? ANY_REFERENCE.exec(head)?.[1] };
  return refiled && !FIX.test(head) ? { movedTo: refiled } : undefined;
}

/** The `issueKey` that a reference in `from` stands for. */
export function resolveReference(reference: string, from: Issue): string {
  const [repository, number] = reference.split("#");
  if (number === undefined) return reference;
  const [, host, own] = /^(https?:\/\/[^/]+)\/(.+)\/issues\/\d+$/.exec(from.url ?? "") ?? [];
  if (!host) return repository ? reference : number;
  return `${host}/${repository || own}/issues/${number}`;
}
