// What people say about other issues: "Duplicate of #12", "that one is something else, I opened #34".
import type { Issue } from "../model";
import { statementsIn } from "./sentences";

const REFERENCE = String.raw`(https?:\/\/[^\s)>\]]{1,200}\/issues\/\d+|(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d+)`;
const LEADS_ON = String.raw`dup(?:e|licates?)?(?: of| to)?|same (?:\w+ )?as|in favou?r of|clos(?:ed|ing)(?: this(?: one)?)?(?: for|,? see)|superseded by|(?:track(?:ed|ing)|continu(?:e|ed|ing)|covered|keep|follow(?:ed|ing)?|discuss(?:ed)?|consolidat(?:ed|ing)|merg(?:ed|ing)|fold(?:ed|ing)|mov(?:ed|ing))(?: \w+){0,3} (?:in|into|by|at|to|under|with)`;
const DUPLICATE = new RegExp(String.raw`\b(?:${LEADS_ON}):? (?:issue )?[[(<]?${REFERENCE}`, "i");
const ORIGINAL = new RegExp(String.raw`${REFERENCE} (?:already )?(?:covers|tracks|is the original)\b`, "i");
const ANY_REFERENCE = new RegExp(REFERENCE);
const MARKED_DUPLICATE = new RegExp(String.raw`^\/?duplicate(?: of)? ${REFERENCE}`, "i");
const RETRACTED = /\bnot (?:a |really a )?dup|^\/reopen/im;
const DISOWNS =
  /\b(?:something else|(?:different|separate|unrelated) (?:failure|issue|problem|bug|error|flake|cause|one)|not the same (?:failure|issue|problem|bug|error|flake)|(?:is|looks|seems|that's) (?:unrelated|different)(?:[.:;,]| from this| to this)|its own issue|wrong issue|nothing to do with|(?:not|n't) belong here)/i;
const REFILED = new RegExp(
  String.raw`\b(?:(?:filed|opened|raised|created)(?: (?:it|that|this|as|issue))*|(?:split|moved)(?: \w+){0,3} (?:to|into|as)) ${REFERENCE}`,
  "i",
);
const FIX = /\b(?:fix|PR|pull request|patch|skip|upstream)/i;
const SCANNED_LENGTH = 4000;

/** The reference to the issue that this one was given up for. An open issue must have been marked so, in GitHub's words. */
export function duplicateOf({ state, body, comments, labels }: Issue): string | undefined {
  const labelled = labels.some((label) => /duplicate/i.test(label));
  const closing = [DUPLICATE, ORIGINAL, ...(labelled ? [ANY_REFERENCE] : [])];
  for (const text of [body, ...comments].toReversed()) {
    const head = text.slice(-SCANNED_LENGTH);
    if (RETRACTED.test(head)) return undefined;
    if (!/#\d|\/issues\/\d/.test(head)) continue;
    const patterns = state === "closed" && text !== body ? closing : [MARKED_DUPLICATE];
    const sentences = statementsIn(head);
    const reference = patterns
      .flatMap((pattern) => sentences.map((sentence) => pattern.exec(sentence.trim())?.[1]))
      .find(Boolean);
    if (reference) return reference;
  }
  return undefined;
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
