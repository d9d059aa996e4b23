// Fits the weights of the matcher's evidence to the project's model-labelled cases, and records them.
//
//   node scripts/run.mjs scripts/fitMatcher.ts
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOPICS } from "../test/unit/core/issues/matching/cases";
import { crossValidate, examplesOf, fitWeights, tally } from "./matcher/fit";

const FILE = join(__dirname, "../src/core/issues/matching/weights.json");

const examples = examplesOf(Object.values(TOPICS).flat());
const weights = fitWeights(examples);
writeFileSync(FILE, `${JSON.stringify(weights, undefined, 2)}\n`);
console.log(`${examples.length} cases that the score decides`);
console.log(`fitted on all: ${tally(examples.map((example) => [example, weights]))}`);
console.log(`each held out: ${tally(crossValidate(examples))}`);
