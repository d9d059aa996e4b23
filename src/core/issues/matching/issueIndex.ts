// Finds the few issues worth comparing with a failure, and knows how rare each word is in this tracker.

import { isStock, splitWords, stockWeight } from "../../identity/words";
import { type Issue, issueKey } from "../model";
import { type Profile, profileOf } from "../reading/profile";
import { proseWords } from "../traits/clauses";
import type { Traits } from "../traits/traits";
import { requiredTest } from "../watchflakes/evaluate";

/** A tracker counts as this much larger, so that being in two of four issues does not make a word common. */
const UNSEEN_ISSUES = 20;
/** These bound the time for one failure: how many issues are taken by a name, by words and by a common key. */
const BY_NAME = 200;
const BY_WORDS = 30;
const BY_COMMON_KEY = 20;
const MAX_LEAKS = 10;
const RAREST_WORDS = 10;
/** A word in more issues than this is too common to search by. */
const MAX_POSTINGS = 2000;

export class IssueIndex {
  /** The issues that have watchflakes rules, by the test that a rule asks for. */
  private readonly byRule = new Map<string | undefined, Profile[]>();
  private readonly profiles = new Map<string, Profile>();
  private readonly byName = new Map<string, Profile[]>();
  private readonly byWord = new Map<string, Profile[]>();
  private readonly failuresWithWord = new Map<string, number>();

  get size(): number {
    return this.profiles.size;
  }

  /** Reads an issue, unless `previous` has read it as it is now. */
  add(issue: Issue, previous?: IssueIndex): void {
    const known = previous?.get(issueKey(issue));
    this.addProfile(known && JSON.stringify(known.issue) === JSON.stringify(issue) ? known : profileOf(issue));
  }

  addProfile(profile: Profile): void {
    const key = issueKey(profile.issue).toLowerCase();
    if (this.profiles.has(key)) return;
    this.profiles.set(key, profile);
    for (const test of new Set(profile.rules.map(({ expression }) => requiredTest(expression)))) {
      post(this.byRule, test, profile);
    }

    const shown = profile.sightings.map(({ traits }) => traits);
    const names = [...shown.flatMap(namesOf), ...profile.mentions.map(({ test }) => test.key)];
    for (const name of new Set([...names, ...shown.flatMap(commonKeysOf)])) post(this.byName, name, profile);
    const inFailures = new Set(shown.flatMap(messageWords));
    for (const word of inFailures) this.failuresWithWord.set(word, (this.failuresWithWord.get(word) ?? 0) + 1);
    const inProse = profile.passages.flatMap(({ words }) => words.trim().split(" "));
    for (const word of new Set([...inFailures, ...inProse, ...shown.flatMap(phraseWords)])) {
      if (!isStock(word)) post(this.byWord, word, profile);
    }
  }

  /** A new index, with `change` applied to each issue. An issue that it returns unchanged is not read again. */
  map(change: (issue: Issue) => Issue): IssueIndex {
    const index = new IssueIndex();
    for (const profile of this.profiles.values()) {
      const issue = change(profile.issue);
      index.addProfile(issue === profile.issue ? profile : profileOf(issue));
    }
    return index;
  }

  /** By `issueKey`. */
  get(key: string): Profile | undefined {
    return this.profiles.get(key.toLowerCase());
  }

  /** The issues with a watchflakes rule that may hold for one of these tests. */
  scriptedFor(tests: string[]): Set<Profile> {
    return new Set([undefined, ...tests].flatMap((test) => this.byRule.get(test) ?? []));
  }

  /** By its id as a person would type it, or its URL. */
  find(typed: string): Issue | undefined {
    const id = typed.trim().replace(/^#/, "");
    return (this.get(id) ?? [...this.profiles.values()].find(({ issue }) => issue.id === id))?.issue;
  }

  /** The inverse document frequency, scaled so that a word of one issue weighs 1. */
  readonly weigh = (word: string): number => {
    const all = this.size + UNSEEN_ISSUES;
    return stockWeight(word) ?? Math.log(all / (this.failuresWithWord.get(word) ?? 1)) / Math.log(all);
  };

  candidates(traits: Traits): Set<Profile> {
    const named = (names: string[], limit: number): Profile[] =>
      names.flatMap((name) => this.byName.get(name)?.slice(0, limit) ?? []);
    const siteWords = traits.sites.flatMap(({ name }) => splitWords(name));
    return new Set([
      ...named(namesOf(traits), BY_NAME),
      ...[messageWords(traits), phraseWords(traits), siteWords].flatMap((words) => this.sharingMost(words)),
      ...named(commonKeysOf(traits), BY_COMMON_KEY),
    ]);
  }

  private sharingMost(words: string[]): Profile[] {
    const postings = [...new Set(words)]
      .map((word) => this.byWord.get(word) ?? [])
      .filter(({ length }) => length > 0 && length <= MAX_POSTINGS)
      .sort((a, b) => a.length - b.length);
    const scores = new Map<Profile, number>();
    for (const profiles of postings.slice(0, RAREST_WORDS)) {
      const rarity = Math.log(1 + this.size / profiles.length);
      for (const profile of profiles) scores.set(profile, (scores.get(profile) ?? 0) + rarity);
    }
    const least = Float64Array.from(scores.values()).sort().at(-BY_WORDS) ?? 0;
    const best = [...scores].filter(([, score]) => score >= least).sort((a, b) => b[1] - a[1]);
    return best.slice(0, BY_WORDS).map(([profile]) => profile);
  }
}

/** The keys that find an issue exactly: the test, or else the package, and the top frames. */
function namesOf({ kind, test, sites, deadlocked = [], complaints, package: where }: Traits): string[] {
  const file = complaints[0]?.file;
  const subject = test ? [test.key || test.printed] : [`${kind} in ${where?.split("/").at(-1) ?? file}`];
  return [...subject, ...[...sites.slice(0, kind === "leak" ? MAX_LEAKS : 2), ...deadlocked].map(({ name }) => name)];
}

/** What many issues may share: the cause, and a stock message in one file. */
function commonKeysOf({ cause, complaints: [first] }: Traits): string[] {
  return [
    ...(cause ? [`cause ${cause}`] : []),
    ...(first?.file ? [[first.file, ...proseWords(first.wording)].join(" ")] : []),
  ];
}

function messageWords({ complaints }: Traits): string[] {
  return complaints.flatMap(({ wording }) => wording.sequence);
}

function phraseWords({ test }: Traits): string[] {
  return test?.isPhrase ? test.key.split(" ") : [];
}

function post<Key>(postings: Map<Key, Profile[]>, key: Key, profile: Profile): void {
  const profiles = postings.get(key);
  if (profiles) profiles.push(profile);
  else postings.set(key, [profile]);
}
