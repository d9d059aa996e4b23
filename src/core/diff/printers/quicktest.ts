//   error:
//     values are not equal
//   got:
//     int(2)
//   want:
//     int(3)
//   stack:
import { blockOf } from "../../values/lines";
import { type Comparison, compareTexts } from "../comparison";
import { readSignedDiff } from "./signedDiff";

const FORMAT = "quicktest";
const KEY =
  /^(?:error|comment|stack|(?:got|want)(?: [\w ]{1,20})?|len\(got\)|(?:line )?diff \(-\w+ \+\w+\)|regexp|value|container):$/;

export function readQuicktest(message: string): Comparison[] | undefined {
  if (!/^[^\S\n]{0,40}error:[^\S\n]{0,40}\n/m.test(message)) return undefined;
  const sections = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of message.split("\n")) {
    const key = line.trim();
    if (KEY.test(key)) {
      lines = [];
      sections.set(key.slice(0, -1), lines);
    } else lines.push(line);
  }
  const diffKey = [...sections.keys()].find((key) => key.startsWith("diff"));
  if (!diffKey && !sections.has("got") && !sections.has("stack")) return undefined;

  const diffs = diffKey && readSignedDiff([`${diffKey}:`, ...(sections.get(diffKey) ?? [])].join("\n"));
  if (diffs) return diffs.map((diff) => ({ ...diff, format: FORMAT }));
  const textOf = (key: string): string => blockOf(sections.get(key) ?? []);
  if (sections.has("len(got)") && sections.has("want length")) {
    return [compareTexts(textOf("want length"), textOf("len(got)"), { a: "want length", b: "len(got)" }, FORMAT)];
  }
  const got = textOf("got");
  const want = textOf("want").startsWith('<same as "got"') ? got : textOf("want");
  if (!/not (?:deep )?equal/.test(textOf("error")) || !got || !want || got.startsWith("<suppressed")) return [];
  return [compareTexts(want, got, { a: "want", b: "got" }, FORMAT)];
}
