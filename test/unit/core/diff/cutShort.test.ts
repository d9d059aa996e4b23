// What follows a cut is unknown, and so no change.
import { checkRows } from "./check";

const lines = (...parts: string[]) => parts.join("\n");
const quoted = JSON.stringify;
const rows = (count: number, odd: string) => Array.from({ length: count }, (_, n) => (n === 1 ? odd : `row ${n}`));

describe("a message that was cut", () => {
  checkRows([
    ["want a.B{C:1, D:[]int{7}}, got a.B{C:2, D:[]", "C: 1 → 2"],
    ['want a.B{C:1, D:map[string]int{"e":7}}, got a.B{C:2, D:map[str', "C: 1 → 2"],
    ["want {A:{B:1} C:2}, got {A:{B:3} C", "A.B: 1 → 3"],
    ['got "we want 1, got 2", want "we want 1, go'],
    [`Not equal:\nexpected: ${quoted('{"a":1,"b":2}')}\nactual  : ${quoted('{"a":3,"b":2}').slice(0, -5)}`, "a: 1 → 3"],
    [
      `Not equal:\nexpected: ${quoted(lines(...rows(9, "x")))}\nactual  : ${quoted(lines(...rows(8, "y"))).slice(0, -3)}`,
      "line 2: x → y",
    ],
    [
      lines(
        "want:",
        "(a.B) {",
        " C: (int) 1,",
        " D: (*int)(0xc000010000)(7)",
        "}",
        "got:",
        "(a.B) {",
        " C: (int) 2,",
        " D: (*in",
      ),
      "C: 1 → 2",
    ],
    [lines("assertion failed: ", "--- got", "+++ want", "  a.B{", "  \tC: 1,")],
    [lines("A is got, B is want:", '{"a":', "", "A: 1}")],
    [lines("@@ -5,7 +5,7 @@", '-  "a": 1,', '+  "a": 2,', '   "b": 3,', '   "na'), "…a: 1 → 2"],
    ['want ["elm tree", "e"], got ["el'],
    ['want ["e     ", false, " "], got ["e'],
    ["[Spec.Ports.slice[0].Name: a != b", "Spec.Ports[0].Name: a → b"],
    ["Sync(): got != want:\nSpec.Ports"],
  ]);
});
