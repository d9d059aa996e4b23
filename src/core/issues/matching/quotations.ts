// A failure against the errors and functions that an issue gives in its sentences.
import { isFiller, splitWords } from "../../identity/words";
import type { Passage, Profile } from "../reading/profile";
import { isWait } from "../traits/clauses";
import { mayBeOnePackage } from "../traits/testName";
import type { Traits } from "../traits/traits";
import { Evidence } from "./evidence";
import { amountOfRarity, rarityOf, type Weigh } from "./words";

/** Fewer words in a row meet by chance. */
const SHORTEST_QUOTE = 4;

export function weighQuotation(
  ours: Traits,
  profile: Profile,
  isSubject: boolean,
  weigh: Weigh,
): { evidence: Evidence; passage: Passage } | undefined {
  const { packages, mentions, passages } = profile;
  const evidence = new Evidence().add("namesTest", isSubject, `reports ${ours.test?.printed}`);
  const inSentence = namedSites(ours, profile);
  const quotation = inSentence ? undefined : rarestQuotation(ours, passages, weigh);
  const passage = inSentence ?? quotation?.passage;
  if (!passage || (quotation && quotation.rarity <= Number(!isSubject))) return undefined;
  if (quotation) evidence.add("quoted", amountOfRarity(quotation.rarity), "quotes this message");
  else evidence.add("sameStack", 1, `describes a ${ours.kind} in ${ours.sites[0]?.name}`);
  if (isSubject || inSentence) return { evidence, passage };

  const isElsewhere = packages.length > 0 && packages.every((named) => mayBeOnePackage(ours.package, named) === false);
  evidence.add("otherPackage", isElsewhere, `but is about ${packages[0]}`);
  evidence.add("otherTest", ours.kind === "assertion" && mentions.some((mention) => mention.isSubject));
  // Many functions can panic with one value, as many waits can run out.
  evidence.add("commonSymptom", ours.sites.length > 0 || ours.complaints.some(({ wording }) => isWait(wording)));
  return { evidence, passage };
}

function rarestQuotation(
  { complaints: [complaint] }: Traits,
  passages: Passage[],
  weigh: Weigh,
): { passage: Passage; rarity: number } | undefined {
  if (!complaint) return undefined;
  const { sequence, clauses } = complaint.wording;
  const errors = clauses.filter(({ final }) => final).map(({ words }) => words.filter((word) => !isFiller(word)));
  // The quotation must hold the error itself. A prefix such as `starting server:` would fit any error after it.
  const holdsError = (run: string[]): boolean =>
    errors.some((words) => words.filter((word) => run.includes(word)).length * 2 > words.length);
  return passages
    .flatMap((passage) =>
      sharedRuns(sequence, passage.words)
        .filter(holdsError)
        .map((run) => ({ passage, rarity: rarityOf(run, weigh) })),
    )
    .sort((a, b) => b.rarity - a.rarity)[0];
}

function sharedRuns(sequence: string[], text: string): string[][] {
  const runs: string[][] = [];
  for (let start = 0; start + SHORTEST_QUOTE <= sequence.length; start++) {
    let end = start;
    for (let run = " "; end < sequence.length; end++) {
      run += `${sequence[end]} `;
      if (!text.includes(run)) break;
    }
    if (end - start < SHORTEST_QUOTE) continue;
    runs.push(sequence.slice(start, end));
    start = end - 1;
  }
  return runs;
}

/** "Data race between Grid.place and Grid.Occupancy", in an issue that shows no stack of that kind. */
function namedSites({ kind, sites }: Traits, { issue, kinds, passages, sightings }: Profile): Passage | undefined {
  const speaksOfIt = kinds.includes(kind) || (kind === "race" && /\brac(?:e|es|ing)\b/i.test(issue.title));
  if (!speaksOfIt || sightings.some(({ traits }) => traits.kind === kind && traits.sites.length > 0)) return undefined;
  const wanted = kind === "race" || kind === "leak" ? sites : sites.slice(0, 1);
  const places = wanted.map(({ name, own, inTests }) => {
    const words = ` ${splitWords(name.split(".").slice(-2).join(" ")).join(" ")} `;
    return own && !inTests ? passages.find((passage) => passage.words.includes(words)) : undefined;
  });
  return places.includes(undefined) ? undefined : places[0];
}
