import { cleanLines } from "../../log/clean";
import type { Dump } from "../../model";
import { dumpIn } from "../../values/dumpIn";
import { compareDumps } from "../diffsOf";
import type { ObjectDiff } from "../model";

/** People select whole lines, with CI's prefix, the logger's header and a label such as `got:` before the value. */
export function compareSelections(a: Dump, b: Dump): ObjectDiff {
  const [cleanA, cleanB] = [withoutWrappers(a), withoutWrappers(b)];
  const whole = compareDumps(cleanA, cleanB);
  const [objectA, objectB] = [dumpIn(cleanA.text), dumpIn(cleanB.text)];
  if (whole.format !== "text" || !objectA || !objectB) return whole;

  const objects = compareDumps({ ...a, text: objectA }, { ...b, text: objectB });
  if (objects.format === "text" || objects.changes.length === 0) return whole;
  const notes = [...objects.notes, "Only the object in each selection is compared. The raw text has the rest."];
  return { ...objects, notes, raw: whole.raw };
}

/** A selection of JSON must not be taken for `-json`'s events, so one that loses a line is left as it is. */
function withoutWrappers(dump: Dump): Dump {
  const lines = cleanLines(dump.text.trimEnd()).map(({ text }) => text);
  return lines.length === dump.text.trimEnd().split(/\r\n?|\n/).length ? { ...dump, text: lines.join("\n") } : dump;
}
