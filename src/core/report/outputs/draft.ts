// Markdown for a person to read and send. Text from the log stands only in code, where it cannot mention or link.
import { describePath } from "../../diff/describe";
import { headlineOf } from "../../failures/messages/headline";
import { signatureOf } from "../../identity/signature";
import { excerptOf } from "../../issues/excerpt";
import { issueLabel, type KnownIssue } from "../../issues/model";
import type { Failure } from "../../model";
import { Secrets } from "../../secrets/mask";
import { KIND_NAMES, titleOf } from "../../text/phrases";
import { clip, codeBlock, oneLine } from "../../text/plainText";
import { type MaskedFinding, maskedFindingOf, maskedReportOf } from "../masked";

export interface DraftContext {
  /** The CI job that printed the log. */
  logUrl?: string;
  related?: KnownIssue[];
  /** The secrets learnt from the whole log. A value may be named as a secret only outside this failure. */
  secrets?: Secrets;
}

const MOST_MESSAGES = 20;
const LINE_LENGTH = 6000;
/** GitHub refuses a body of more than 65,536 characters. */
const LOG_LENGTH = 40_000;

/** The title on the first line, as in a folder of issues, and then the body. */
export function draftIssue(failure: Failure, context: DraftContext = {}): string {
  const { finding, logUrl } = maskedCopy(failure, context);
  const related = (context.related ?? []).map(issueLabel).filter((label) => /^[\w./-]*#\d+$/.test(label));
  const relatives = related.length > 0 ? [`Possibly related: ${related.join(", ")}`] : [];
  return joined([`# ${titleFor(finding)}`, ...paragraphsOf(finding, "Seen", logUrl), ...relatives]);
}

export function draftComment(failure: Failure, context: DraftContext = {}): string {
  const { finding, logUrl } = maskedCopy(failure, context);
  return joined(paragraphsOf(finding, "Seen again", logUrl));
}

function maskedCopy(
  failure: Failure,
  { logUrl = "", secrets = new Secrets() }: DraftContext,
): { finding: MaskedFinding; logUrl: string } {
  return { finding: maskedFindingOf(failure, secrets.learn(logUrl)), logUrl: secrets.hide(logUrl) };
}

function joined(paragraphs: string[]): string {
  return `${paragraphs.join("\n\n")}\n`;
}

function titleFor({ failure, changes }: MaskedFinding): string {
  const { kind, message } = failure;
  const { functions } = signatureOf(failure);
  const fields = changes.filter(({ path }) => path.length > 0).map(({ path }) => describePath(path));
  const what =
    functions.length > 0
      ? `${KIND_NAMES[kind]} in ${functions.slice(0, 2).join(" and ")}`
      : kind === "assertion" && fields.length > 0
        ? `unexpected ${fields.slice(0, 3).join(", ")}`
        : headlineOf(message);
  const title = `Flaky: ${[titleOf(failure), what.replace(/:\s*$/, "")].filter(Boolean).join(": ")}`;
  // The draft is also shown as Markdown, where these would make links, images and tags.
  return oneLine(title, 160).replaceAll("](", "] (").replaceAll("<", "‹");
}

function paragraphsOf(finding: MaskedFinding, seen: string, logUrl: string): string[] {
  const { sections, reproduce, guessed } = maskedReportOf(finding);
  const changes = finding.changeCount > 0 ? sections.find(({ name }) => name === "changes") : undefined;
  const job = /^https?:\/\/[^\s<>]+$/.test(logUrl) ? `<${logUrl}>` : "a test run";
  // Where the failing message is a guess, the reader needs the others too.
  const everyMessage = guessed && finding.failure.messages.length <= MOST_MESSAGES;
  return [
    `${seen} in ${job}. The log, trimmed to the failure:`,
    codeBlock(trimmed(excerptOf(finding.failure, { everyMessage }))),
    ...(changes ? ["Changed fields:", codeBlock(changes.rows.map(({ text }) => text).join("\n"))] : []),
    ...(reproduce ? ["To reproduce:", codeBlock(reproduce)] : []),
  ];
}

/** Keeps the last line, which names the package. */
function trimmed(log: string): string {
  const text = log.length > LOG_LENGTH ? log.replace(/.+/g, (line) => clip(line, LINE_LENGTH)) : log;
  if (text.length <= LOG_LENGTH) return text;
  return `${text.slice(0, text.lastIndexOf("\n", LOG_LENGTH))}\n        …${text.slice(text.lastIndexOf("\n"))}`;
}
