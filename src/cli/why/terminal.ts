// Why a test fails, for a person: the two runs as columns of goroutines, and then the answer.
import { placeOf } from "../../core/text/phrases";
import { clip, printable } from "../../core/text/plainText";
import type { Explanation } from "../../core/timeline/model";
import {
  describeChoice,
  describeConfirmation,
  describeNoOrder,
  describeOrder,
  describeRace,
  describeWait,
} from "../../core/timeline/sentences";
import type { ShownEvent, WhyResult } from "../../loop/why/command";
import type { Screen } from "../explain/screen";
import { noteOn } from "../loop/advice";
import { type Block, page, paragraph, remarks } from "../loop/page";

const WIDEST_LANE = 30;
const BULLETS: Record<string, string> = {
  first: "1",
  second: "2",
  failure: "✗",
  pass: "✓",
  late: "…",
  choice: "?",
  blocked: "!",
};

export function describeWhy(result: WhyResult, screen: Screen): string {
  const { paint } = screen;
  const { choices, cycle, noOrder, order, recordedOrder } = result;
  return page([
    describeRun(paint.green("A passing run"), result.passing, screen),
    describeRun(paint.red("A failing run"), result.failing, screen),
    remarks(result.doubts.map(noteOn), screen),
    cycle.length > 0 && paragraph(`Each waits for the next:\n${cycle.map(describeWait).join("\n")}`, screen),
    choices.length > 0 && paragraph(choices.map(describeChoice).join("\n"), screen, order ? undefined : paint.bold),
    describeTheOrder(result, screen) || (noOrder && paragraph(describeNoOrder(result), screen)),
    recordedOrder && paragraph(`The replay records a pair from its loop. ${describeOrder(recordedOrder)}`, screen),
  ]);
}

/** The end of a loop. It has already said what a forced value was. */
export function describeWhyBriefly(why: Explanation, screen: Screen): Block {
  const { noOrder } = why;
  if (noOrder === "out-of-time") return "Finding what overtakes the late goroutine takes longer: use `flakelens why`.";
  return describeTheOrder(why, screen) || (noOrder && noOrder !== "choice" && paragraph(describeNoOrder(why), screen));
}

function describeTheOrder({ order, race }: Explanation, screen: Screen): Block {
  if (!order) return undefined;
  const { paint } = screen;
  const rows = [
    paragraph(describeOrder(order), screen, paint.bold),
    race && paragraph(describeRace(race), screen),
    paragraph(describeConfirmation(order), screen, paint.dim),
  ];
  return rows.filter(Boolean).join("\n");
}

function describeRun(title: string, events: ShownEvent[], { paint, width }: Screen): Block {
  if (events.length === 0) return undefined;
  const lanes = [...new Map(events.map(({ goroutine, name }) => [goroutine, name]))];
  const laneWidth = Math.max(4, Math.min(WIDEST_LANE, Math.floor(width / (lanes.length + 1))));
  const names = lanes.map(([, name], at) =>
    clip(printable(name), at === lanes.length - 1 ? WIDEST_LANE * 2 : laneWidth - 1).padEnd(laneWidth),
  );
  const rows = events.map((event) => {
    const { goroutine, text, note, mark, file } = event;
    const lane = lanes.findIndex(([id]) => id === goroutine);
    const place = file ? `  ${printable(placeOf(event))}` : "";
    const said = clip(
      printable([text, note].filter(Boolean).join("  ")),
      Math.max(16, width - lane * laneWidth - place.length - 5),
    );
    const tint = mark === "failure" ? paint.red : mark === "late" ? paint.yellow : mark ? paint.bold : String;
    return `  ${paint.dim("│".padEnd(laneWidth).repeat(lane))}${tint(`${BULLETS[mark ?? ""] ?? "·"} ${said}`)}${paint.dim(place)}`;
  });
  return [paint.bold(title), `  ${paint.cyan(names.join("").trimEnd())}`, ...rows].join("\n");
}
