// A failure against an issue that names its test, and may describe the symptom, but holds no log of it.

import { isErrorWord, splitWords } from "../../identity/words";
import { type Evidence, showsFailure } from "../reading/evidence";
import type { Profile } from "../reading/profile";
import type { Mention } from "../reading/subject";
import { phraseOf, relateTests, samePackage, type TestName } from "../reading/testName";
import { isWait, proseWords } from "../reading/wording";
import { type Finding, related, same, type Verdict, type Weigh } from "./finding";
import { distinctionOf } from "./likeness";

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
  const subject = mentions
    .filter(({ isSubject }) => isSubject)
    .sort((a, b) => Number(coversRow(b.test, test)) - Number(coversRow(a.test, test)))[0];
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
  if (!coversRow(test, evidence.test)) return related(1.8, reason, "another case of this test");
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
  // People paraphrase an assertion, and one row of a table seldom fails in two ways. Nobody leaves out a crash.
  const isParaphrase = evidence.kind === "assertion" && !profile.quotesError && !symptom.every(isErrorWord);
  const mayFit = isParaphrase && (echoed.length > 0 || test.row || !tellsItsOwnStory(evidence, weigh));
  if (symptom.length >= 2 && !saysKind && !mayFit && distinctionOf(inProse, weigh) < 1.5) {
    return related(1.8, reason, "but describes something else");
  }
  if (profile.issue.state === "closed") return related(1.9, reason, "with no log to compare");
  return same("name", 0, reason, "with no log to compare");
}

function coversRow({ row }: TestName, failing: TestName | undefined): boolean {
  return row === "" || `${failing?.row}/`.startsWith(`${row}/`);
}

/** "swept 11 loans, want 12" fits any description. */
function tellsItsOwnStory({ cause, fields, complaints: [first] }: Evidence, weigh: Weigh): boolean {
  const words = first ? proseWords(first.wording) : [];
  return Boolean(cause) || fields.length > 0 || (!words.includes("want") && distinctionOf(words, weigh) >= 2);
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
  const answer = passage.words.replace(/^ which test(?: \w+){1,2}/, "");
  const standsAlone = answer.length < test.key.length * 1.5 && !passage.inComment;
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
