// What an issue's watchflakes rules say about a failure.
import type { Failure } from "../../model";
import { excerptOf } from "../excerpt";
import type { IssueIndex } from "../matching/issueIndex";
import type { Profile } from "../reading/profile";
import { evaluate, type Fields } from "./evaluate";

export interface RuleResult {
  action: string;
  /** False where it also asks about what a log does not show, such as the builder. */
  certain: boolean;
  fitsTest: boolean;
  fitsOutput: boolean;
}

const OUTPUT_LENGTH = 20_000;
const OUTPUT_FIELDS = ["output", "snippet", "log"];
const SYSTEMS: [string, RegExp][] = [
  ["windows", /\b[A-Z]:[\\/]\w/],
  ["darwin", /\s\/(?:Users|(?:private\/)?var\/folders|opt\/homebrew)\//],
  ["linux", /\s\/(?:home\/(?:runner|prow)|opt\/hostedtoolcache)\//],
];

/** As in watchflakes, a `skip` in any issue silences every rule. */
export function ruleResults(failure: Failure, index: IssueIndex): Map<Profile, RuleResult> {
  const scripted = index.scriptedFor(ruleNamesOf(failure));
  const fields = scripted.size > 0 ? ruleFieldsOf(failure) : [];
  const results = new Map<Profile, RuleResult>();
  for (const profile of scripted) {
    const result = applyRules(profile, fields);
    if (result?.action === "skip" && result.certain) return new Map();
    if (result) results.set(profile, result);
  }
  return results;
}

/** Whether the issue has a rule that says, in so many words, that this failure belongs to it. */
export function ruleCovers(failure: Failure, profile: Profile, index: IssueIndex): boolean {
  const result = profile.rules.length > 0 && ruleResults(failure, index).get(profile);
  return Boolean(result && isDecisive(result));
}

/** A failing subtest fails its test too, and a rule may name either. */
function ruleNamesOf({ test = "" }: Failure): string[] {
  return [...new Set([test, test.replace(/\/.*/s, "")])];
}

function ruleFieldsOf(failure: Failure): Fields[] {
  const logged = failure.before.map(({ text }) => text);
  const output = [excerptOf(failure, { everyMessage: true }), ...logged].join("\n").slice(0, OUTPUT_LENGTH);
  const goos = SYSTEMS.find(([, sign]) => sign.test(output))?.[0];
  const mode = failure.kind === "build" ? "build" : "test";
  return ruleNamesOf(failure).map((name) => ({
    pkg: failure.package,
    test: name,
    output,
    snippet: output,
    log: output,
    goos,
    mode,
  }));
}

/** The first rule of the issue that can hold. */
function applyRules({ rules }: Profile, variants: Fields[]): RuleResult | undefined {
  for (const { action, expression } of rules) {
    for (const fields of variants) {
      const { holds, fitting } = evaluate(expression, fields);
      const fitsTest = fitting.includes("test");
      const fitsOutput = fitting.some((field) => OUTPUT_FIELDS.includes(field));
      if (holds === true || (holds && (fitsTest || fitsOutput)))
        return { action, certain: holds === true, fitsTest, fitsOutput };
    }
  }
  return undefined;
}

/** Whether a rule claims the failure. A `default` rule that only names the test does not: it counts as a mention. */
export function isDecisive({ action, certain, fitsTest, fitsOutput }: RuleResult): boolean {
  if (action === "post" && certain) return true;
  return (action === "post" || action === "default") && fitsOutput && (certain || fitsTest);
}
