// The rows of the Loop view, as data.
import { basename } from "node:path";
import { isStandardLibrary } from "../../core/failures/stacks/frames";
import { count, grouped } from "../../core/text/count";
import { placeOf, shortFunction } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import type { ForcedSite } from "../../loop/results";
import { VERDICT_PHRASES } from "../../loop/verify/summary";
import { gistOf } from "./shownResults";
import {
  type Activity,
  type LoopItem,
  type LoopState,
  type Offer,
  type RelatedLine,
  relatedLinesOf,
  type ShownFlake,
  type ShownVerdict,
  type TestedCode,
} from "./state";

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

const CAUSE_ICONS: Record<ForcedSite["cause"], string> = {
  schedule: "clock",
  "map-order": "list-ordered",
  random: "symbol-numeric",
  clock: "calendar",
  deadline: "watch",
};

const RELATED_ICONS: Record<RelatedLine["role"], Row["icon"]> = {
  first: ["arrow-up", "charts.purple"],
  second: ["arrow-down", "charts.blue"],
  partner: ["link"],
  blocked: ["debug-pause", "testing.iconFailed"],
  origin: ["git-branch"],
  suspicion: ["question"],
};

const VERDICT_TONES = {
  fixed: "passed",
  narrowed: "failed",
  "still-fails": "failed",
  inconclusive: "neutral",
} as const;

const reveal = (item: LoopItem): Row["click"] => ["revealLoopItem", item];

export function rowsOf(
  state: LoopState,
  activity: Activity | undefined,
  isOutdated: (code: TestedCode | undefined) => boolean,
): Row[] {
  const { outcome, code, finding, otherFlakes = [], logs, notes } = state;
  const about = (tested: TestedCode | undefined, rows: Row[]): Row[] => (isOutdated(tested) ? rows.map(greyed) : rows);
  const rows: Row[] = [];
  if (activity) {
    rows.push({ id: "status", label: activity.title, icon: ["loading~spin"] });
    if (activity.detail) rows.push({ id: "strategy", label: activity.detail, icon: ["blank"] });
  } else {
    if (outcome) {
      const click: Row["click"] = outcome.tone === "error" ? ["showOutput"] : undefined;
      const { title: label, detail: description, tone } = outcome;
      rows.push(...about(code, [{ id: "status", label, description, icon: ICONS[tone], click }]));
    }
    if (code) rows.push(codeRow(code, isOutdated(code)));
    if (finding?.verdict) rows.push(...about(finding.verdict.code, [verdictRow(finding.verdict)]));
  }
  const related = relatedLinesOf(state).map(relatedRow);
  rows.push(...about(finding?.code ?? code, finding ? findingRows(finding, related) : related));
  for (const [at, { failure }] of otherFlakes.entries()) {
    const click = reveal({ otherFlake: at });
    rows.push({
      id: `other ${at}`,
      label: "It also fails at",
      description: gistOf(failure),
      icon: ["arrow-swap"],
      click,
    });
  }
  for (const [at, { file, title, detail }] of logs.entries()) {
    rows.push({ id: `log ${at}`, label: title, description: detail, icon: ["output"], click: reveal({ log: file }) });
  }
  if (notes.length > 0) {
    const children = notes.map((label, at) => ({ id: `note ${at}`, label }));
    rows.push({ id: "notes", label: count(notes.length, "note"), icon: ["info"], children, expanded: !finding });
  }
  return [...rows, ...actionRows(state, activity)];
}

/** The frames of a late goroutine that the user can do something about, with their places in its stack. */
export function callersOf({ stack }: ForcedSite): { frame: ForcedSite["stack"][number]; at: number }[] {
  return stack
    .map((frame, at) => ({ frame, at }))
    .filter(({ frame }) => !isStandardLibrary(frame))
    .slice(0, 12);
}

function greyed(row: Row): Row {
  return {
    ...row,
    icon: row.icon && [row.icon[0], "disabledForeground"],
    children: row.children?.map((child) => (child.icon?.[1] ? greyed(child) : child)),
  };
}

function codeRow({ time, directories }: TestedCode, isOutdated: boolean): Row {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const when = date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
  return {
    id: "code",
    label: isOutdated ? `The code has changed since ${when}` : `For the code as of ${when}`,
    description: directories.map((directory) => basename(directory)).join(", "),
    icon: isOutdated ? ["history", "editorWarning.foreground"] : ["git-commit"],
  };
}

function relatedRow(related: RelatedLine, at: number): Row {
  const [icon, click] = [RELATED_ICONS[related.role], reveal({ related: at })];
  return { id: `related ${at}`, label: placeOf(related), description: related.text, icon, click };
}

function findingRows({ sites, failure }: ShownFlake, related: Row[]): Row[] {
  const rows = sites.map(
    (site, index): Row => ({
      id: `site ${index}`,
      label: `${basename(site.file)}:${site.line}`,
      description: site.sentence.replace(/^.*? when /, ""),
      icon: [CAUSE_ICONS[site.cause], "editorWarning.foreground"],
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
  rows.push(...related);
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

function verdictRow({ verdict, summary, steps }: ShownVerdict): Row {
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

function action(label: string, icon: string, ...click: NonNullable<Row["click"]>): Row {
  return { id: click.join(" "), label, icon: [icon, "textLink.foreground"], click };
}

function offerRow(offer: Offer): Row {
  switch (offer.kind) {
    case "loop-with-neighbours":
    case "verify-with-neighbours": {
      const [verb, command] = offer.kind === "loop-with-neighbours" ? ["Loop", "loopAgain"] : ["Verify", "verifyFix"];
      const row = action(`${verb} Beside ${count(offer.tests, "Other Test")}`, "organization", command, "neighbours");
      return { ...row, description: "runs the whole package, if that is safe" };
    }
    case "leaks":
      return action("Look for Goroutine Leaks", "search", "loopAgain", "leaks");
    case "verify-longer":
      return action("Verify With More Time", "watch", "verifyFix", "longer");
    case "go-settings":
      return action("Set go.testFlags or go.testEnvVars", "settings-gear", "revealLoopItem", "go-settings");
  }
}

function actionRows({ finding, offers = [] }: LoopState, activity: Activity | undefined): Row[] {
  if (activity) return [action("Stop", "debug-stop", "stopLoop")];
  const offered = offers.map(offerRow);
  if (!finding) return [action("Loop Again", "debug-rerun", "loopAgain"), ...offered];
  return [
    action("Show Why It Fails", "type-hierarchy-sub", "showWhy"),
    action("Verify Fix", "verified", "verifyFix"),
    ...offered,
    action("Replay", "debug-start", "replay"),
    action("Debug Replay", "debug-alt", "debugReplay"),
    ...(finding.sites.length > 0 ? [action("Export as a Patch", "diff-added", "exportPatch")] : []),
    action("Save Replay As…", "save-as", "saveReplay"),
  ];
}
