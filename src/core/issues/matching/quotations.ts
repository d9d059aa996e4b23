// A failure against the errors and functions that an issue names in its sentences.

import { isFiller, splitWords } from "../../identity/words";
import type { Evidence } from "../reading/evidence";
import type { Passage, Profile } from "../reading/profile";
import { samePackage } from "../reading/testName";
import { isWait } from "../reading/wording";
import { type Finding, related, same, type Weigh } from "./finding";
import { DISTINCTIVE, distinctionOf } from "./likeness";

const SHORTEST_QUOTE = 4;

/** A message that the issue quotes in a sentence, or the functions of a stack that it names. */
export function byQuotation(
  evidence: Evidence,
  profile: Profile,
  isSubject: boolean,
  weigh: Weigh,
): Finding | undefined {
  const { passages, isReport, isUmbrella, packages, mentions } = profile;
  const quotation = namedSites(evidence, profile) ?? longestQuotation(evidence, passages, weigh);
  if (!quotation) return undefined;
  const { passage, distinction, reason } = quotation;
  const elsewhere = packages.length > 0 && packages.every((named) => samePackage(evidence.package, named) === false);
  const aboutOtherTest = !isSubject && evidence.kind === "assertion" && mentions.some((mention) => mention.isSubject);
  const waited = evidence.complaints.some(({ wording }) => isWait(wording));
  const needed = isSubject ? 1 : DISTINCTIVE + Number(elsewhere) + Number(aboutOtherTest || waited);
  if (distinction < Math.min(needed, DISTINCTIVE)) return undefined;
  const singlesOut = isReport && !isUmbrella && distinction >= needed;
  const score = distinction / 10;
  const verdict = singlesOut ? same(isSubject ? "near" : "message", score, reason) : related(1 + score, reason);
  return { ...verdict, line: passage.line, inComment: passage.inComment };
}

interface Quotation {
  passage: Passage;
  distinction: number;
  reason: string;
}

function longestQuotation(
  { complaints: [complaint], sites }: Evidence,
  passages: Passage[],
  weigh: Weigh,
): Quotation | undefined {
  if (!complaint) return undefined;
  const { sequence, clauses } = complaint.wording;
  // A quotation of the wrapping alone would fit whichever error came after it.
  const errors = clauses.filter(({ final }) => final).map(({ words }) => words);
  let best: Quotation | undefined;
  for (const passage of passages) {
    for (const run of sharedRuns(sequence, passage.words)) {
      const distinction = distinctionOf(run, weigh) - Number(sites.length > 0) / 2;
      const holdsError = errors.some(
        (words) =>
          words.filter((word) => run.includes(word) && !isFiller(word)).length >=
          Math.max(1, words.filter((word) => !isFiller(word)).length * 0.6),
      );
      if (holdsError && distinction > (best?.distinction ?? 0))
        best = { passage, distinction, reason: "quotes this message" };
    }
  }
  return best;
}

function* sharedRuns(sequence: string[], text: string): Generator<string[]> {
  if (text.length < SHORTEST_QUOTE * 3) return;
  for (let start = 0; start + SHORTEST_QUOTE <= sequence.length; start++) {
    let end = start;
    for (let run = " "; end < sequence.length; end++) {
      run += `${sequence[end]} `;
      if (!text.includes(run)) break;
    }
    if (end - start < SHORTEST_QUOTE) continue;
    yield sequence.slice(start, end);
    start = end - 1;
  }
}

/** "Data race between Grid.place and Grid.Occupancy", in an issue that shows no stack of that kind. */
function namedSites({ kind, sites }: Evidence, { issue, kinds, passages, sightings }: Profile): Quotation | undefined {
  const speaksOfIt = kinds.includes(kind) || (kind === "race" && /\brac(?:e|es|ing)\b/i.test(issue.title));
  if (!speaksOfIt || sightings.some(({ evidence }) => evidence.kind === kind && evidence.sites.length > 0))
    return undefined;
  const wanted = kind === "race" || kind === "leak" ? sites : sites.slice(0, 1);
  const places = wanted.map(({ name, own, inTests }) => {
    const words = ` ${splitWords(name.split(".").slice(-2).join(" ")).join(" ")} `;
    return own && !inTests ? passages.find((passage) => passage.words.includes(words)) : undefined;
  });
  const [passage] = places;
  if (!passage || places.includes(undefined)) return undefined;
  return {
    passage,
    distinction: DISTINCTIVE + 1,
    reason: `describes a ${kind} in ${wanted.map(({ name }) => name).join(" and ")}`,
  };
}
