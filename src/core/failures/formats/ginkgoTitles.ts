// A spec's name, where a report page or a person put it above the failure:
//
//   Pool Suite: [It] Pool counts expand_less 2s           Prow
//   Kubernetes e2e suite.[It] [sig-apps] Pool counts      TestGrid
//   Failed: [k8s.io] Pool counts {Kubernetes e2e suite}   Kubernetes' first bot
//   Pool [It] counts                                      Ginkgo
import type { Line } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { isBlank } from "../../log/text";
import { placeIn } from "../stacks/frames";
import { ENDS_IN_MARKER, specName } from "./ginkgoSpec";
import { looksLogged } from "./loggers";

const LONGEST = 1500;
const BEFORE_TITLE = /^(?:[\s`*#>-]|\[(?:FAIL|Fail)\] )*/;
/** A suite's name comes before a colon or, in JUnit's dotted form, a full stop. */
const MARKED = /^(?:[^[\]<>]{1,150}(?:: ?|\.(?=\[It\])))?([^:<>]{0,500}\[It\] .+)$/;
const ON_PAGE = /^(?:[^[\]<>]{0,150}: )?(.+) expand_(?:less|more)|^Failed: (.+) \{[\w ]+\}$/;
/** Kubernetes, and the projects that use its framework, begin each name with its owner. */
const OWNED = /^(?:[^[\]<>]{1,150}[:.] ?)?(\[(?:sig-[\w-]+|k8s\.io)\] ?[\w[].*)/;
const IN_PROGRESS_REPORT = /This is the Progress Report generated|^\s{0,20}(\S.{0,1500}) \(Spec Runtime: /;
const TIMELINE_EVENT = /\.go:\d+ @ \d|\[FAILED\] in \[/;
const AFTER_TITLE = /(?:[\s|]{1,9}(?:expand_(?:less|more)|(?:\d+[hm]){0,2}\d+s)){0,2}[\s`*]{0,9}$/;

/** The spec that is named last before a line. */
export function titleAbove(lines: Line[], logLine: number): string | undefined {
  const above = lines.filter((line) => line.logLine < logLine);
  for (const forms of [[MARKED, ENDS_IN_MARKER, ON_PAGE], [OWNED]]) {
    const at = above.findLastIndex(({ text }) => titleIn(text, forms));
    const line = above[at];
    const title = line && titleIn(line.text, forms);
    // Of a list of names, nothing shows which one the failure below is of.
    const previous = titleIn(above[at - 1]?.text ?? "", forms);
    if (title && previous && previous !== title) return undefined;
    if (title) return specName({ ...line, text: containersAbove(above, at) + title }, title.includes("[It] "));
  }
  return bareTitleIn(above.filter(({ text }) => !isBlank(text)));
}

/** The spec that the progress report of a time-out or an interrupt names, below the failure. */
export function titleBelow(lines: Line[], logLine: number): string | undefined {
  const [heading, title] = lines.filter((line) => line.logLine > logLine && IN_PROGRESS_REPORT.test(line.text));
  return heading?.text.includes("Progress Report") ? IN_PROGRESS_REPORT.exec(title?.text ?? "")?.[1] : undefined;
}

/** Jenkins puts `Suite.name` above the spec's place. Only inside a code fence is such a line surely no prose. */
function bareTitleIn(above: Line[]): string | undefined {
  const [title, place] = above.slice(-2).map(({ text }) => text.trim());
  const isFenced = above.filter(({ text }) => text === FENCE).length % 2 === 1;
  if (!isFenced || !title || !placeIn(place ?? "") || looksLogged(title) || /^STEP: |[.:]$/.test(title))
    return undefined;
  return title.split(" ").length > 2 ? title.replace(/^\w+\.(?=\S)/, "") : undefined;
}

function titleIn(text: string, forms: RegExp[]): string | undefined {
  if (text.length > LONGEST || looksLogged(text.trimStart()) || TIMELINE_EVENT.test(text)) return undefined;
  // In a sentence, a name stands in quotes.
  const quoted = /(?:^|\s)(["`])(?=[^"`]*\[(?:It|sig-[\w-]+)\])(.+?)\1(?!\w)/.exec(text);
  const isInName = /\[(?:It|sig-[\w-]+)\]/.test(text.slice(0, quoted?.index));
  const own = ((!isInName && quoted?.[2]) || text).replace(BEFORE_TITLE, "").trimEnd();
  const title = forms.flatMap((form) => form.exec(own)?.slice(1) ?? []).find(Boolean);
  return title?.replace(AFTER_TITLE, "");
}

/** In Ginkgo's own report, each container stands above its place. */
function containersAbove(lines: Line[], at: number): string {
  const texts: string[] = [];
  for (let next = at; next >= 2 && placeIn(lines[next - 1]?.text ?? ""); next -= 2) {
    const text = lines[next - 2]?.text.trim() ?? "";
    if (!/\w/.test(text) || placeIn(text)) break;
    texts.unshift(`${text} `);
  }
  return texts.join("");
}
