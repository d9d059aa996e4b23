// Markdown for a person to read and send. Text from the log stands only in code, where it cannot mention or link.
import { describeChange, realChanges } from "../diff/describe";
import { diffsOf } from "../diff/diffsOf";
import { signatureOf } from "../identity/signature";
import { excerptOf } from "../issues/excerpt";
import { issueLabel, type KnownIssue } from "../issues/model";
import type { Failure } from "../model";
import { reproduceCommandOf } from "../reproduce";
import { maskSecrets } from "../secrets/mask";
import { firstLineOf, KIND_NAMES, titleOf } from "../text/phrases";
import { clip, codeBlock, oneLine } from "../text/plainText";

export interface DraftContext {
  /** The CI job that printed the log. */
  logUrl?: string;
  related?: KnownIssue[];
}

const MAX_CHANGES = 10;
const LINE_LENGTH = 6000;
/** GitHub refuses a body of more than 65,536 characters. */
const LOG_LENGTH = 40_000;
const LEAD_IN = /^\w+(?: \w+){0,2}:? ?$|^(?:Timed out|Failed) after \S+$|but got an error:$/;
const SECRET_FIELD = /passw|secret|token|credential|(?:api|access|private)[-_]?key/i;

/** The title on the first line, as in a folder of issues, and then the body. */
export function draftIssue(failure: Failure, context: DraftContext = {}): string {
  const related = (context.related ?? []).map(issueLabel).filter((label) => /^[\w./-]*#\d+$/.test(label));
  const relatives = related.length > 0 ? [`Possibly related: ${related.join(", ")}`] : [];
  return joined([`# ${titleFor(failure)}`, ...sections(failure, "Seen", context), ...relatives]);
}

export function draftComment(failure: Failure, context: DraftContext = {}): string {
  return joined(sections(failure, "Seen again", context));
}

function joined(paragraphs: string[]): string {
  return `${paragraphs.join("\n\n")}\n`;
}

function titleFor(failure: Failure): string {
  const { kind, message } = failure;
  const { functions } = signatureOf(failure);
  const what =
    functions.length > 0 ? `${KIND_NAMES[kind]} in ${functions.slice(0, 2).join(" and ")}` : headlineOf(message);
  const title = maskSecrets(`Flaky: ${[titleOf(failure), what.replace(/:\s*$/, "")].filter(Boolean).join(": ")}`);
  // The draft is also shown as Markdown, where these would make links, images and tags.
  return oneLine(title, 160).replaceAll("](", "] (").replaceAll("<", "‹");
}

/** An assertion library's first line is only a lead-in, such as "Expected". */
function headlineOf(message: string): string {
  const first = firstLineOf(message);
  return LEAD_IN.test(first) ? (message.split("\nDiff:", 1)[0] ?? first) : first;
}

function sections(failure: Failure, seen: string, { logUrl }: DraftContext): string[] {
  const changes = realChanges(diffsOf(failure));
  const secrets = changes
    .filter(({ path }) => SECRET_FIELD.test(path.at(-1) ?? ""))
    .flatMap(({ a, b }) => [a ?? "", b ?? ""])
    .filter(({ length }) => length >= 6);
  const hide = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), maskSecrets(text));
  // Masked before it is cut, so that no secret loses the part that gives it away.
  const listed = changes
    .slice(0, MAX_CHANGES)
    .map((change) => hide(describeChange({ ...change, a: change.a && hide(change.a), b: change.b && hide(change.b) })));
  if (changes.length > MAX_CHANGES) listed.push(`and ${changes.length - MAX_CHANGES} more`);
  const command = reproduceCommandOf(failure);
  const job = logUrl && /^https?:\/\/[^\s<>]+$/.test(logUrl) ? `<${maskSecrets(logUrl)}>` : "a test run";
  return [
    `${seen} in ${job}. The log, trimmed to the failure:`,
    codeBlock(trimmed(hide(excerptOf(failure)))),
    ...(listed.length > 0 ? ["Changed fields:", codeBlock(listed.join("\n"))] : []),
    ...(command ? ["To reproduce:", codeBlock(hide(command))] : []),
  ];
}

/** Keeps the last line, which names the package. */
function trimmed(log: string): string {
  const text = log.length > LOG_LENGTH ? log.replace(/.+/g, (line) => clip(line, LINE_LENGTH)) : log;
  if (text.length <= LOG_LENGTH) return text;
  return `${text.slice(0, text.lastIndexOf("\n", LOG_LENGTH))}\n        …${text.slice(text.lastIndexOf("\n"))}`;
}
