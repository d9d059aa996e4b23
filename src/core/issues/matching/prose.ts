// A failure against what an issue says in words, where it holds no log of it.
import { type Evidence, showsFailure } from "../reading/evidence";
import type { Passage, Profile } from "../reading/profile";
import type { Mention } from "../reading/subject";
import { phraseOf, relateTests, samePackage, type TestName } from "../reading/testName";
import { isWait } from "../reading/wording";
import { isFiller, splitWords } from "../words";
import { type Finding, related, same, type Verdict, type Weigh } from "./finding";
import { DISTINCTIVE, distinctionOf } from "./likeness";

const SHORTEST_QUOTE = 4;
const SHORTEST_SPEC = 5;
const TITLE = { line: 1, inComment: false };

/** Where the issue names the failure's test as what it is about, or else just names it. */
export function mentionOf({ test, package: where }: Evidence, profile: Profile): Mention | undefined {
  if (!test?.key) return undefined;
  if (test.isPhrase) return mentionOfPhrase(test, profile);
  const mentions = profile.mentions.filter(
    (mention) => relateTests(test, mention.test) !== "other" && samePackage(where, mention.package) !== false,
  );
  const subjects = profile.mentions.filter(({ isSubject, test: named }) => isSubject && named.key === test.key);
  const subject = mentions.find(({ isSubject }) => isSubject);
  // A subject of that name in another package takes the issue's other mentions with it.
  return subject ?? (subjects.length > 0 ? undefined : mentions[0]);
}

/** An issue that names the test and shows no failure of it. Whether it is the only such report is settled later. */
export function byName(evidence: Evidence, profile: Profile, mention: Mention, weigh: Weigh): Finding {
  return { ...nameVerdict(evidence, profile, mention, weigh), line: mention.line, inComment: false };
}

function nameVerdict(evidence: Evidence, profile: Profile, { test, isSubject }: Mention, weigh: Weigh): Verdict {
  if (!isSubject)
    return related(1, profile.isUmbrella ? `lists ${test.printed} among others` : `mentions ${test.printed}`);
  const reason = `reports ${test.printed}`;
  const shown = profile.sightings.filter((sighting) => !sighting.disowned && sighting.evidence.kind !== "log-error");
  if (shown.some((sighting) => showsFailure(sighting.evidence)))
    return related(1.9, reason, "but shows another failure");
  if (test.row && !`${evidence.test?.row}/`.startsWith(`${test.row}/`))
    return related(1.8, reason, "another case of this test");
  if (!fitsKind(evidence, profile)) return related(1.8, reason, `but as a ${profile.kinds[0]}`);

  const ours = vocabularyOf(evidence);
  const ownName = new Set(splitWords(`${evidence.test?.printed} ${evidence.package}`));
  const symptom = profile.symptom.filter((word) => !ownName.has(word));
  const echoed = symptom.filter((word) => ours.some((other) => isKin(word, other)));
  if (echoed.length >= 2 && echoed.length >= symptom.length / 2) {
    return same("near", distinctionOf(echoed, weigh) / 10, reason, "and describes this failure");
  }
  const saysKind = profile.kinds.includes(evidence.kind);
  const inProse = ours.filter(
    (word) => !ownName.has(word) && profile.passages.some(({ words }) => words.includes(` ${word} `)),
  );
  if (symptom.length >= 2 && echoed.length === 0 && !saysKind && distinctionOf(inProse, weigh) < 1.5)
    return related(1.8, reason, "but describes something else");
  if (profile.issue.state === "closed") return related(1.9, reason, "with no log to compare");
  return same("name", 0, reason, "with no log to compare");
}

/** A message that the issue quotes in a sentence, or the functions of a stack that it names. */
export function byQuotation(
  evidence: Evidence,
  profile: Profile,
  isSubject: boolean,
  weigh: Weigh,
): Finding | undefined {
  const { passages, isReport, isUmbrella, packages, mentions } = profile;
  const quotation = longestQuotation(evidence, passages, weigh) ?? namedSites(evidence, profile);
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
  const places = wanted.map(({ name, own, inTestFile }) => {
    const words = ` ${splitWords(name.split(".").slice(-2).join(" ")).join(" ")} `;
    return own && !inTestFile ? passages.find((passage) => passage.words.includes(words)) : undefined;
  });
  const [passage] = places;
  if (!passage || places.includes(undefined)) return undefined;
  return {
    passage,
    distinction: DISTINCTIVE + 1,
    reason: `describes a ${kind} in ${wanted.map(({ name }) => name).join(" and ")}`,
  };
}

/** A spec's text, whole or from some container on, in the title or on a line of its own. */
function mentionOfPhrase(test: TestName, { issue, passages, isReport, isUmbrella }: Profile): Mention | undefined {
  const title = ` ${phraseOf(issue.title)} `;
  const words = test.key.split(" ");
  const isSubject = isReport && !isUmbrella;
  const ending = words.slice(-Math.max(SHORTEST_SPEC, Math.ceil(words.length * 0.7))).join(" ");
  if (words.length >= 3 && title.includes(` ${ending} `)) return { test, ...TITLE, isSubject };
  const passage = words.length >= SHORTEST_SPEC && passages.find((other) => other.words.includes(` ${test.key} `));
  if (!passage) return undefined;
  const standsAlone = passage.words.length < test.key.length * 1.5 && !passage.inComment;
  return { test, line: passage.line, isSubject: isSubject && standsAlone && !/\bshould\b/.test(title) };
}

/** "Times out" is said of a test that hangs, and of one that gives up waiting. */
function fitsKind(evidence: Evidence, { kinds }: Profile): boolean {
  if (kinds.length === 0 || kinds.includes(evidence.kind)) return true;
  return (
    kinds.includes("timeout") &&
    (evidence.cause === "deadline" ||
      evidence.complaints.some(({ wording }) => isWait(wording) || wording.sequence.includes("never")))
  );
}

function vocabularyOf({ complaints, fields, sites, reordered }: Evidence): string[] {
  const identifiers = [...fields, ...sites.map(({ name }) => name), reordered ? "order sorted" : ""].join(" ");
  const inIdentifiers = splitWords(`${identifiers} ${identifiers.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}`);
  return [...new Set([...complaints.flatMap(({ wording }) => wording.sequence), ...inIdentifiers])];
}

/** "drops" and "dropped", or "count" and "retryCount". */
function isKin(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a)));
}
