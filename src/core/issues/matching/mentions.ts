// A failure against an issue that names its test, and may describe what goes wrong.
import { isErrorWord, isStock, splitWords } from "../../identity/words";
import type { Profile } from "../reading/profile";
import type { Mention } from "../reading/subject";
import { isWait, proseWords } from "../traits/clauses";
import { mayBeOnePackage, phraseOf, relateTests, type TestName } from "../traits/testName";
import { showsFailure, type Traits } from "../traits/traits";
import { Evidence } from "./evidence";

/** Fewer words of a spec's text than this, such as "should be created", fit many specs. */
const SHORTEST_SPEC = 5;

/** Where the issue names the failure's test as what it is about, or else just names it. */
export function mentionOf({ test, package: where }: Traits, profile: Profile): Mention | undefined {
  if (!test?.key) return undefined;
  if (test.isPhrase) return mentionOfSpec(test, profile);
  const mentions = profile.mentions.filter(
    (mention) => relateTests(test, mention.test) !== "other" && mayBeOnePackage(where, mention.package) !== false,
  );
  const subjects = mentions.filter(({ isSubject }) => isSubject);
  // Where the issue is about a test of that name in another package, so are its other mentions of the name.
  const isElsewhere = profile.mentions.some((mention) => mention.isSubject && mention.test.key === test.key);
  return subjects.find((each) => coversRow(each.test, test)) ?? subjects[0] ?? (isElsewhere ? undefined : mentions[0]);
}

export function weighMention(ours: Traits, profile: Profile, { test, isSubject }: Mention): Evidence {
  const evidence = new Evidence();
  if (!isSubject) return evidence.note(`${profile.isUmbrella ? "lists" : "mentions"} ${test.printed}`);
  evidence.add("namesTest", 1, `reports ${test.printed}`);
  const shown = profile.sightings.filter(({ disowned, traits }) => !disowned && traits.kind !== "log-error");
  if (shown.some(({ traits }) => showsFailure(traits) && !isOnlyChatter(traits, ours))) {
    return evidence.add("otherFailure", 1, "but shows another failure");
  }
  if (!coversRow(test, ours.test)) return evidence.add("otherFailure", 1, "but another case of it");
  if (!fitsKind(ours, profile)) return evidence.add("otherFailure", 1, `but as a ${profile.kinds[0]}`);

  const vocabulary = vocabularyOf(ours);
  const ownName = new Set(splitWords(`${ours.test?.printed} ${ours.package}`));
  const symptom = profile.symptom.filter((word) => !ownName.has(word));
  const echoed = symptom.filter((word) => vocabulary.some((other) => isKin(word, other)));
  if (echoed.length > 1 && echoed.length * 2 >= symptom.length) {
    return evidence.add("described", echoed.length / symptom.length, "and describes this failure");
  }
  const inProse = vocabulary.filter(
    (word) => !isStock(word) && !ownName.has(word) && profile.passages.some(({ words }) => words.includes(` ${word} `)),
  );
  // A title may paraphrase an assertion. It is unlikely to do so for a crash, or if the issue quotes an error.
  const mayParaphrase = ours.kind === "assertion" && !profile.quotesError && !symptom.every(isErrorWord);
  const mayFit = mayParaphrase && (echoed.length > 0 || test.row || fitsAnyDescription(ours));
  const isOther = symptom.length > 1 && !profile.kinds.includes(ours.kind) && !mayFit && inProse.length < 2;
  if (isOther) return evidence.add("otherFailure", 1, "but describes something else");
  return evidence.note("with no log to compare").add("closedUnseen", profile.issue.state === "closed");
}

/** Whether the paste shows only a line that our test logged before it failed, as when the paste was cut short. */
export function isOnlyChatter({ complaints: [last] }: Traits, ours: Traits): boolean {
  const says = (said: Traits["asides"]): boolean =>
    said.some(({ wording }) => wording.sequence.join() === last?.wording.sequence.join());
  return says(ours.asides) && !says(ours.complaints);
}

function coversRow({ row }: TestName, failing: TestName | undefined): boolean {
  return row === "" || `${failing?.row}/`.startsWith(`${row}/`);
}

/** Whether the message is too vague to contradict any description, as `swept 11 loans, want 12` is. */
function fitsAnyDescription({ cause, complaints: [first] }: Traits): boolean {
  const words = first ? proseWords(first.wording) : [];
  const isSentence = !words.includes("want") && words.filter((word) => !isStock(word)).length > 1;
  return !cause && !first?.fields.length && !isSentence;
}

/** Finds a Ginkgo spec's text: its ending in the title, or all of it in a line of prose. */
function mentionOfSpec(test: TestName, { issue, passages, isReport, isUmbrella }: Profile): Mention | undefined {
  const title = ` ${phraseOf(issue.title)} `;
  const words = test.key.split(" ");
  const isSubject = isReport && !isUmbrella;
  // Titles drop the outer containers, which are up to a third of the text.
  const ending = words.slice(-Math.max(SHORTEST_SPEC, Math.ceil((words.length * 2) / 3))).join(" ");
  if (words.length > 2 && title.includes(` ${ending} `)) return { test, line: 1, isSubject };
  const passage = words.length >= SHORTEST_SPEC && passages.find((other) => other.words.includes(` ${test.key} `));
  if (!passage) return undefined;
  const beside = passage.words.replace(/^ which test(?: \w+){1,2}/, "").length - test.key.length;
  const standsAlone = beside * 2 < test.key.length && !passage.inComment;
  return { test, line: passage.line, isSubject: isSubject && standsAlone && !/\bshould\b/.test(title) };
}

/** "Times out" is said of a test that hangs, and of one that gives up waiting. */
function fitsKind({ kind, cause, complaints }: Traits, { kinds }: Profile): boolean {
  const gaveUp = complaints.some(({ wording }) => isWait(wording) || wording.sequence.includes("never"));
  return kinds.length === 0 || kinds.includes(kind) || (kinds.includes("timeout") && (cause === "deadline" || gaveUp));
}

function vocabularyOf({ complaints, sites }: Traits): string[] {
  const changes = complaints.flatMap(({ fields, reordered }) => (reordered ? [...fields, "order sorted"] : fields));
  const identifiers = [...changes, ...sites.map(({ name }) => name)].join(" ");
  const inIdentifiers = splitWords(`${identifiers} ${identifiers.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}`);
  return [...new Set([...complaints.flatMap(({ wording }) => wording.sequence), ...inIdentifiers])];
}

/** Whether one word contains the other, as "retryCount" does "count". Words under four letters must be equal. */
function isKin(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) > 3 && (a.includes(b) || b.includes(a)));
}
