// What is listed under a failure in the Failures view.
import { describeChange } from "../diff/describe";
import { topUserFrame } from "../failures/stacks/frames";
import type { KnownIssue } from "../issues/model";
import type {
  Failure,
  Frame,
  GoroutineGroup,
  LoggedEvent,
  Message,
  RaceAccess,
  SourceLocation,
  TaskResult,
} from "../model";
import { count } from "../text/count";
import { describeAccess, describeCause, describeGroup, firstLineOf, placeOf, shortFunction } from "../text/phrases";
import { clip, oneLine } from "../text/plainText";
import type { Finding } from "./finding";
import { describeIssue } from "./standing";

export type Target =
  | { kind: "log"; logLine: number }
  | { kind: "source"; location: SourceLocation }
  | { kind: "diff" }
  | { kind: "issue"; id: string };

export interface Detail {
  label: string;
  description?: string;
  /** Plain text. */
  tooltip?: string;
  /** A codicon's name. */
  icon?: string;
  target?: Target;
  children?: Detail[];
  /** Whether the children show from the start. */
  expanded?: true;
}

const MOST_ROWS = 100;

export function detailsOf(finding: Finding): Detail[] {
  const { failure } = finding;
  return [
    ...messageRows(failure),
    ...changeRows(finding),
    ...(failure.taskResults ?? []).slice(0, MOST_ROWS).map(taskRow),
    ...(failure.accesses ?? []).map(accessRow),
    ...causeRows(failure),
    ...finding.knownIssues.map(issueRow),
    ...section("Stack", "list-tree", failure.stack ?? [], frameRow),
    ...goroutineRows(failure),
    ...section("Logged before", "history", failure.before, eventRow),
  ];
}

function messageRows(failure: Failure): Detail[] {
  if (failure.accesses?.length || failure.taskResults?.length) return [];
  const failing = failure.messages.filter(({ role }) => role === "failure");
  const own = { text: failure.message, location: failure.location, logLine: failure.logLine };
  const messages = failure.kind === "assertion" || failure.kind === "build" ? failing : [];
  return limited<Pick<Message, "text" | "location" | "logLine">>(
    messages.length > 0 ? messages : [own],
    ({ text, location, logLine }) => ({
      label: oneLine(text.length > 200 ? firstLineOf(text) : text, 200) || "No message",
      description: messages.length > 1 && location ? placeOf(location) : undefined,
      tooltip: clip(text, 2000),
      icon: "comment",
      target: { kind: "log", logLine },
    }),
  );
}

function changeRows({ changes, changeCount }: Finding): Detail[] {
  const labels = changes.map(describeChange);
  if (changeCount > changes.length) labels.push(`and ${count(changeCount - changes.length, "more change")}`);
  return labels.map((label) => ({ label, icon: "diff-modified", target: { kind: "diff" } }));
}

function causeRows({ cause }: Failure): Detail[] {
  if (!cause) return [];
  return [{ label: describeCause(cause), description: cause.advice, tooltip: cause.advice, icon: "lightbulb" }];
}

function issueRow(issue: KnownIssue): Detail {
  return {
    label: describeIssue(issue, 120),
    tooltip: [describeIssue(issue, 300), ...issue.reasons.map((reason) => `• ${reason}`)].join("\n"),
    icon: issue.state === "closed" ? "issue-closed" : "issues",
    target: { kind: "issue", id: issue.id },
  };
}

function accessRow(access: RaceAccess): Detail {
  const { frame, origin, stack, logLine } = access;
  const began = origin
    ? [{ ...frameRow(origin), label: `Started in ${shortFunction(origin.func)}`, icon: "play" }]
    : [];
  return {
    label: describeAccess(access),
    description: frame && placeOf(frame),
    icon: access.op === "read" ? "eye" : "edit",
    target: frame ? sourceTarget(frame) : { kind: "log", logLine },
    children: [...limited(stack, frameRow), ...began],
  };
}

function goroutineRows({ stack, goroutines: groups = [] }: Failure): Detail[] {
  const total = groups.reduce((sum, group) => sum + group.count, 0);
  if (total === 1 && stack?.length) return [];
  return section("Goroutines", "server-process", groups, groupRow).map((row) => ({
    ...row,
    description:
      total > groups.length ? `${count(total, "goroutine")} in ${count(groups.length, "group")}` : `${total}`,
  }));
}

function groupRow(group: GoroutineGroup): Detail {
  const top = topUserFrame(group.stack) ?? group.stack[0];
  const { createdBy } = group;
  const began = createdBy ? [{ ...frameRow(createdBy), label: `Started in ${shortFunction(createdBy.func)}` }] : [];
  return {
    label: describeGroup(group),
    description: top && `${shortFunction(top.func)} ${placeOf(top)}`,
    target: { kind: "log", logLine: group.logLine },
    children: [...limited(group.stack, frameRow), ...began],
  };
}

function frameRow(frame: Frame): Detail {
  return {
    label: oneLine(shortFunction(frame.func), 200),
    description: placeOf(frame),
    tooltip: `${frame.func}\n${frame.file}:${frame.line}`,
    target: sourceTarget(frame),
  };
}

function eventRow({ level, text, location, count: times, logLine }: LoggedEvent): Detail {
  return {
    label: oneLine(text, 200),
    description: [times > 1 && `×${times}`, location && placeOf(location)].filter(Boolean).join(" "),
    tooltip: clip(text, 2000),
    icon: level,
    target: { kind: "log", logLine },
  };
}

function taskRow({ host, item, unreachable, command, stderr, message, logLine }: TaskResult): Detail {
  const target = { kind: "log", logLine } as const;
  const fields = Object.entries({ Command: command, Stderr: stderr, Message: message });
  return {
    label: oneLine(`Host ${host}`, 200),
    description: [unreachable && "unreachable", item && oneLine(`item ${item}`, 100)].filter(Boolean).join(", "),
    icon: "server",
    expanded: true,
    target,
    children: fields.flatMap(([label, text]) =>
      text ? [{ label, description: oneLine(text, 300), tooltip: clip(text, 2000), target }] : [],
    ),
  };
}

const sourceTarget = ({ file, line }: SourceLocation): Target => ({ kind: "source", location: { file, line } });

function section<Item>(label: string, icon: string, items: Item[], row: (item: Item) => Detail): Detail[] {
  return items.length > 0 ? [{ label, description: `${items.length}`, icon, children: limited(items, row) }] : [];
}

function limited<Item>(items: Item[], row: (item: Item) => Detail): Detail[] {
  const rest = items.length > MOST_ROWS ? [{ label: `and ${items.length - MOST_ROWS} more in the log` }] : [];
  return [...items.slice(0, MOST_ROWS).map(row), ...rest];
}
