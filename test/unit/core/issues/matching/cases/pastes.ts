import { cmpDiff } from "../../logs";
import { type Case, inDrain, ready } from "./shared";

export const numbered = (log: string) =>
  log
    .split("\n")
    .map((row, at) => `${row}\n${480 + at}`)
    .join("\n");
const phase = inDrain(cmpDiff("  \tReady: 1,", '- \tPhase: "Open",', '+ \tPhase: "Shut",'));
const tagged = inDrain('tag "a-1" is on <2> crates');

export const aPaste: Case[] = [
  ["reads a diff between row numbers", ready(2), [numbered(phase), numbered(ready(1))], "same 2"],
  [
    "reads HTML",
    tagged,
    [{ body: `<pre>${tagged.replaceAll('"', "&quot;").replace("<2>", "&lt;2&gt;")}</pre>` }],
    "same 1",
  ],
  ["reads backticks on the log's first line", ready(2), [{ body: `\`\`\`${ready(1)}\`\`\`` }], "same 1"],
];
