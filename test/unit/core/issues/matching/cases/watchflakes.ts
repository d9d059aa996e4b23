import { fenced } from "../../logs";
import { type Case, inDrain, inHarness, LEASE, lease, POLL } from "./shared";

const script = (...rules: string[]) => ({ body: fenced(["#!watchflakes", ...rules].join("\n")) });
const OWN = 'pkg == "example.com/depot/store" && test == "TestDrain"';
export const byWatchflakesRules: Case[] = [
  ["honours a post rule", lease, [script("post <- pkg ~ `depot/` && `kept its lease`")], "same 1"],
  ["puts a post rule before a pasted log", lease, [lease, script(`post <- ${OWN}`)], "same 2"],
  ["takes a rule that does not hold for nothing", lease, [script("post <- pkg ~ `ramp` && `kept its lease`")], "new"],
  [
    "lets a post rule exclude another package",
    inHarness("TestFill"),
    [{ ...script("post <- pkg ~ `ramp` && `gateway`"), comments: [fenced(inHarness("TestDrain"))] }],
    "related 1",
  ],
  ["takes a default rule for the test's name", lease, [script(`default <- ${OWN}`)], "same 1"],
  [
    "takes no default rule against another failure",
    lease,
    [{ ...script(`default <- ${OWN}`), comments: [fenced(inDrain(POLL))] }],
    "related 1",
  ],
  [
    "takes a default rule that matches the message",
    lease,
    [{ ...script(`default <- ${OWN} && \`lease\``), comments: [fenced(inDrain(POLL))] }],
    "same 1",
  ],
  ["takes no rule that rests on the builder", lease, [script("post <- builder ~ `plan9` && `lease`")], "related 1"],
  [
    "takes test and message where the builder is unknown",
    lease,
    [script(`post <- builder ~ \`arm\` && ${OWN} && \`lease\``)],
    "same 1",
  ],
  [
    "takes a package as gotestsum prints it",
    `=== Failed\n=== FAIL: store TestDrain (0.10s)\n    store_test.go:4: ${LEASE}`,
    [script(`post <- ${OWN} && \`lease\``)],
    "same 1",
  ],
  ["lets a skip silence the rules", lease, [script("post <- `lease`"), script("skip <- `worker`")], "new"],
];
