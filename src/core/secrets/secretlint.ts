// Secretlint's maintained rules, which know the tokens of some twenty providers.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./span";

interface RuleHit {
  /** What the rule's message would name. */
  message: Record<string, string>;
  range: [number, number];
}

// A log must not turn masking off with a `secretlint-disable` comment. The others report a whole address or block,
// of which shapes.ts hides just the credential.
const LEFT_OUT = /-(?:filter-comments|basicauth|database-connection-string|privatekey)$/;

let reports: RuleHit[] = [];

// The rules are called as Secretlint's engine calls them. The engine itself is asynchronous, and its profiler keeps a
// record of every call for good.
const context = {
  createTranslator: () => (_id: string, named: RuleHit["message"]) => named,
  report: (report: RuleHit) => reports.push(report),
};
const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => rule.create(context as never, {}).file);

export function providerTokensIn(text: string): Span[] {
  reports = [];
  for (const scan of scanners) scan?.({ content: text, ext: ".log", contentType: "text" } as never);
  return reports.map(({ message, range: [start, end] }) => {
    // The AWS rule's range has the key's length, but starts at its name.
    const key = message.KEY ? text.indexOf(message.KEY, start) : start;
    return key > start ? { start: key, end: key + end - start } : { start, end };
  });
}
