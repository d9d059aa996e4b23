// A multinomial logistic regression. Each issue has the score of its best finding, and "new" has the score 0.
import { type Evidence, SIGNS, type Sign, type Weights } from "../../src/core/issues/matching/evidence";
import { findingsFor } from "../../src/core/issues/matching/findings";
import { failureIn, indexOf } from "../../test/unit/core/issues/logs";
import type { Case } from "../../test/unit/core/issues/matching/cases/shared";

export interface Example {
  /** The evidence for each issue that has some, by the issue's id. */
  issues: Map<string, Evidence[]>;
  /** Undefined where the failure is new. */
  answer?: string;
}

/** A wrong "known" hides a bug, and a wrong "new" costs a duplicate. So a new failure's case counts for this many. */
const COST_OF_HIDING = 2;
/** The pull of every weight towards 0. It keeps them finite where the cases can be told apart perfectly. */
const SHRINKAGE = 0.002;
const STEPS = 1000;
const STEP_SIZE = 2;
const FOLDS = 10;

export function examplesOf(cases: Case[]): Example[] {
  return cases.flatMap(([, log, reports, want]) => {
    const index = indexOf(reports);
    const findings = findingsFor(failureIn(log), index);
    const answer = /^same (.+)/.exec(want)?.[1];
    const isOpen = (id: string | undefined): boolean => index.find(id ?? "")?.state === "open";
    const issues = new Map<string, Evidence[]>();
    // An open issue that is the same comes before any closed one, whatever their scores.
    for (const { profile, evidence } of findings.filter((each) => !isOpen(answer) || isOpen(each.profile.issue.id))) {
      issues.set(profile.issue.id, [...(issues.get(profile.issue.id) ?? []), evidence]);
    }
    const isWeighed = findings.length > 0 && !findings.some(({ isRuled }) => isRuled);
    return isWeighed ? { issues, answer } : [];
  });
}

/** AdaGrad, with each weight kept on its own side of zero. */
export function fitWeights(examples: Example[]): Weights {
  const names = ["prior" as const, ...(Object.keys(SIGNS) as Sign[])];
  const zeros = (): Weights => Object.fromEntries(names.map((name) => [name, 0])) as Weights;
  const [weights, squares] = [zeros(), zeros()];
  for (let step = 0; step < STEPS; step++) {
    const slope = zeros();
    for (const example of examples) addSlope(example, weights, slope);
    for (const name of names) {
      const gain = slope[name] - SHRINKAGE * weights[name];
      squares[name] += gain ** 2;
      const moved = weights[name] + (STEP_SIZE * gain) / Math.sqrt(squares[name] || 1);
      weights[name] = name === "prior" || moved * SIGNS[name] > 0 ? moved : 0;
    }
  }
  for (const name of names) weights[name] = Number(weights[name].toFixed(1)) + 0;
  return weights;
}

/** Each example, with weights that were fitted without it. */
export function crossValidate(examples: Example[]): [Example, Weights][] {
  const folds = Array.from({ length: FOLDS }, (_, fold) => fitWeights(examples.filter((_, at) => at % FOLDS !== fold)));
  return examples.map((example, at) => [example, folds[at % FOLDS] as Weights]);
}

export function tally(trials: [Example, Weights][]): string {
  const answers = trials.map(([example, weights]) => {
    const [best] = bestFindings(example, weights).sort((a, b) => b.score - a.score);
    return { given: best && best.score > 0 ? best.id : undefined, right: example.answer };
  });
  const hits = answers.filter(({ given, right }) => given && given === right).length;
  const [given, known] = [answers.filter(({ given }) => given), answers.filter(({ right }) => right)];
  return `precision ${hits}/${given.length}, recall ${hits}/${known.length}`;
}

function bestFindings({ issues }: Example, weights: Weights): { id: string; evidence: Evidence; score: number }[] {
  return [...issues].map(([id, all]) =>
    all
      .map((evidence) => ({ id, evidence, score: evidence.score(weights) }))
      .reduce((a, b) => (b.score > a.score ? b : a)),
  );
}

/** The slope of the log of the right answer's probability. */
function addSlope(example: Example, weights: Weights, slope: Weights): void {
  const findings = bestFindings(example, weights);
  const total = findings.reduce((sum, { score }) => sum + Math.exp(score), 1);
  for (const { id, evidence, score } of findings) {
    const error = (Number(id === example.answer) - Math.exp(score) / total) * (example.answer ? 1 : COST_OF_HIDING);
    slope.prior += error;
    for (const [sign, amount] of Object.entries(evidence.amounts)) slope[sign as Sign] += error * amount;
  }
}
