// The rows of the Loop view, as data.
import { basename } from "node:path";
import { isStandardLibrary } from "../../core/failures/stacks/frames";
import { count, grouped } from "../../core/text/count";
import { placeOf, shortFunction } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import { describeMicros } from "../../loop/quantities";
import type { ForcedSite } from "../../loop/results";
import { VERDICT_PHRASES } from "../../loop/verify/summary";
import type { Activity, Finding, LoopItem, LoopState } from "./state";

export interface Row {
  id: string;
  label: string;
  description?: string;
  /** A codicon, and a theme colour. */
  icon?: [name: string, colour?: string];
  /** A command of Flakelens, and its arguments. */
  click?: [command: string, ...args: unknown[]];
  children?: Row[];
  expanded?: boolean;
}

const ICONS = {
  failed: ["error", "testing.iconFailed"],
  passed: ["pass-filled", "testing.iconPassed"],
  neutral: ["circle-large-outline"],
  error: ["warning", "testing.iconErrored"],
} satisfies Record<string, Row["icon"]>;

const PREPOSITIONS: Record<string, string> = { before: "before", after: "after", inside: "in", deferred: "at" };

const VERDICT_TONES = {
  fixed: "passed",
  narrowed: "failed",
  "still-fails": "failed",
  inconclusive: "neutral",
} as const;

const reveal = (item: LoopItem): Row["click"] => ["revealLoopItem", item];

export function rowsOf({ outcome, finding, logs, notes }: LoopState, activity: Activity | undefined): Row[] {
  const rows: Row[] = [];
  if (activity) {
    rows.push({ id: "status", label: activity.title, icon: ["loading~spin"] });
    if (activity.detail) rows.push({ id: "strategy", label: activity.detail, icon: ["blank"] });
  } else if (outcome) {
    const click: Row["click"] = outcome.tone === "error" ? ["showOutput"] : undefined;
    rows.push({ id: "status", label: outcome.title, description: outcome.detail, icon: ICONS[outcome.tone], click });
  }
  if (finding?.verdict && !activity) rows.push(verdictRow(finding.verdict));
  if (finding) rows.push(...findingRows(finding));
  for (const [at, { file, title, detail }] of logs.entries()) {
    rows.push({ id: `log ${at}`, label: title, description: detail, icon: ["output"], click: reveal({ log: file }) });
  }
  if (notes.length > 0) {
    const children = notes.map((label, at) => ({ id: `note ${at}`, label }));
    rows.push({ id: "notes", label: count(notes.length, "note"), icon: ["info"], children, expanded: !finding });
  }
  return [...rows, ...actionRows(finding, activity)];
}

/** The frames of a late goroutine that the user can do something about, with their places in its stack. */
export function callersOf({ stack }: ForcedSite): { frame: ForcedSite["stack"][number]; at: number }[] {
  return stack
    .map((frame, at) => ({ frame, at }))
    .filter(({ frame }) => !isStandardLibrary(frame))
    .slice(0, 12);
}

function findingRows({ sites, failure }: Finding): Row[] {
  const rows = sites.map(
    (site, index): Row => ({
      id: `site ${index}`,
      label: `${basename(site.file)}:${site.line}`,
      description: `${describeMicros(site.micros)} late ${PREPOSITIONS[site.position] ?? "at"} ${site.statement}`,
      icon: ["clock", "editorWarning.foreground"],
      click: reveal({ site: index }),
      children: callersOf(site).map(({ frame, at }) => ({
        id: `site ${index} ${at}`,
        label: shortFunction(frame.func),
        description: placeOf(frame),
        icon: ["debug-stackframe"],
        click: reveal({ site: index, frame: at }),
      })),
    }),
  );
  if (!failure.location) return rows;
  const description = oneLine(failure.message ?? "", 200);
  return [
    ...rows,
    {
      id: "failure",
      label: placeOf(failure.location),
      description,
      icon: ["close", "testing.iconFailed"],
      click: reveal("failure"),
    },
  ];
}

function verdictRow({ verdict, summary, steps }: NonNullable<Finding["verdict"]>): Row {
  const evidence = steps.map(
    ({ title, runs, failed }, at): Row => ({
      id: `step ${at}`,
      label: `${grouped(failed)} of ${grouped(runs)} failed`,
      description: title,
      icon: failed > 0 ? ["close", "testing.iconFailed"] : ["check", "testing.iconPassed"],
    }),
  );
  const children: Row[] = [
    ...evidence,
    { id: "report", label: "Show the Report", icon: ["preview"], click: reveal("verdict") },
    { id: "copy", label: "Copy for the Pull Request", icon: ["copy"], click: ["copyVerdict"] },
  ];
  return {
    id: "verdict",
    label: VERDICT_PHRASES[verdict],
    description: summary,
    icon: ICONS[VERDICT_TONES[verdict]],
    children,
    expanded: true,
  };
}

function actionRows(finding: Finding | undefined, activity: Activity | undefined): Row[] {
  const action = (label: string, icon: string, ...click: NonNullable<Row["click"]>): Row => ({
    id: click[0],
    label,
    icon: [icon, "textLink.foreground"],
    click,
  });
  if (activity) return [action("Stop", "debug-stop", "stopLoop")];
  if (!finding) return [action("Loop Again", "debug-rerun", "loop", "again")];
  return [
    action("Verify Fix", "verified", "verifyFix"),
    action("Replay", "debug-start", "replay"),
    ...(finding.sites.length > 0 ? [action("Export as a Patch", "diff-added", "exportPatch")] : []),
    action("Save Replay As…", "save-as", "saveReplay"),
  ];
}
