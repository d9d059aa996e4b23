// Which events the timeline opens on: how each marked event came about, and what the test said just before it ended.
import type { TraceEvent } from "../../choices/model";
import type { Draft } from "./operations";

const STEPS_BEFORE = 1;
const MOST_HANDOVERS = 1;
const MOST_LOG_LINES = 2;
/** A run this short is shown whole. So many lead up to the end where nothing else is marked. */
const FEW_EVENTS = 8;

/** `unmarked` are events to open on that have no mark. */
export function markWhatMatters(drafts: Draft[], unmarked: TraceEvent[]): void {
  const anchors = drafts.filter(({ mark, event }) => event && ((mark && mark !== "late") || unmarked.includes(event)));
  const lastAnchor = drafts.findLastIndex((draft) => anchors.includes(draft));
  const cast = new Set(drafts.flatMap(({ mark, goroutine }) => (mark ? goroutine : [])));
  const leadUp = drafts.slice(0, lastAnchor + 1);
  const handovers = leadUp.filter(
    ({ goroutine, arrow }) =>
      cast.has(goroutine) &&
      arrow &&
      cast.has(arrow.from.goroutine) &&
      (arrow.kind === "channel" || arrow.kind === "wait"),
  );
  const starts = [...cast].flatMap(
    (each) => drafts.find(({ goroutine, arrow }) => goroutine === each && arrow?.kind === "spawn") ?? [],
  );
  const end = drafts.findIndex(({ mark }) => mark === "failure" || mark === "pass");
  const logLines = drafts.slice(0, end).filter(({ operation }) => operation.kind === "log");

  const chosen = [
    ...[...starts, ...handovers.slice(-MOST_HANDOVERS), ...anchors.filter(({ mark }) => mark === "blocked")].flatMap(
      (draft) => [draft, draft.arrow?.from],
    ),
    ...anchors.flatMap((anchor) => [anchor, ...stepsBefore(anchor, drafts)]),
    ...(anchors.length === 0 ? drafts.slice(0, end).slice(-FEW_EVENTS) : []),
    ...logLines.slice(-MOST_LOG_LINES),
  ];
  for (const draft of drafts.length <= FEW_EVENTS ? drafts : chosen) if (draft) draft.matters = true;
}

/** The last few statements of its goroutine, without those inside the functions that they called. */
function stepsBefore(anchor: Draft, drafts: Draft[]): Draft[] {
  const steps: Draft[] = [];
  const lines = new Set([anchor.operation.line]);
  const { stack } = anchor.operation;
  for (let at = drafts.indexOf(anchor) - 1; at >= 0 && steps.length < STEPS_BEFORE; at--) {
    const draft = drafts[at];
    if (draft?.goroutine !== anchor.goroutine || !draft.event || draft.mark) continue;
    const { operation } = draft;
    const isOnItsStack = stack.at(-operation.stack.length)?.func === operation.stack[0]?.func;
    if (!isOnItsStack || operation.kind === "defer" || lines.has(operation.line)) continue;
    lines.add(operation.line);
    steps.push(draft);
  }
  return steps;
}
