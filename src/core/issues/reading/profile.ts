// An issue, read once: the failures that were pasted into it, and what its prose says.
import { wordsOf } from "../../identity/words";
import type { Failure } from "../../model";
import type { Issue } from "../model";
import { type Traits, traitsOf } from "../traits/traits";
import { parseScript, type Rule } from "../watchflakes/parse";
import { duplicateOf } from "./references";
import { withoutContrasts } from "./sentences";
import { type IssueSubject, packagesIn, subjectOf } from "./subject";
import { type Paste, type Place, type ProseLine, readThread } from "./thread";

/** A failure that an issue shows. */
export interface Sighting extends Omit<Paste, "failure"> {
  traits: Traits;
}

/** A line of prose as its words, joined and surrounded by spaces. */
export interface Passage extends Place {
  words: string;
}

export interface Profile extends IssueSubject {
  issue: Issue;
  sightings: Sighting[];
  /** The title first. */
  passages: Passage[];
  packages: string[];
  rules: Rule[];
  duplicateOf?: string;
}

const LINE_LENGTH = 1000;
const MAX_SIGHTINGS = 100;
/** A logger's line below the level of an error, or a step that a test announces. */
const CHATTER =
  /^(?:[\d:.TZ+-]{8,40}\s+)?(?:INFO|DEBUG|WARN|I\d{4} )|^Skipping |^(?:Creat|Start|Launch|Runn|Wait|Delet|Stopp)ing (?:(?!fail|err|time)[^:])*(?:: [\d.:]+)?$/;
const LINK_OR_TAG = /https?:\/\/\S+|<\/?[a-z][^<>]{0,200}>/g;

export function profileOf(issue: Issue): Profile {
  const { pastes, prose } = readThread(issue);
  const affirmed = prose.map((line) => ({ ...line, text: withoutContrasts(line.text.replace(LINK_OR_TAG, " ")) }));
  const title = issue.title.slice(0, LINE_LENGTH);
  const sightings = distinct(pastes.map(({ failure, ...place }) => ({ traits: pastedTraits(failure), ...place })));
  const subject = subjectOf(
    { ...issue, title },
    affirmed,
    sightings.some(({ inComment }) => !inComment),
  );
  const lines = [{ text: title, line: 1, inComment: false }, ...affirmed];
  return {
    issue,
    ...subject,
    sightings,
    passages: lines.flatMap(passageOf),
    packages: packagesIn(lines.map(({ text }) => text)),
    rules: parseScript(issue.body),
    duplicateOf: duplicateOf(issue),
  };
}

/** A paste that was cut short may hold only what the test logged, and not why it failed. */
function pastedTraits(failure: Failure): Traits {
  const traits = traitsOf(failure);
  const isChatter = failure.kind === "assertion" && CHATTER.test(failure.message);
  return isChatter ? { ...traits, complaints: [], cause: undefined } : traits;
}

/** Each failure once: a bot may post the same one hundreds of times. */
function distinct(sightings: Sighting[]): Sighting[] {
  const first = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const key = JSON.stringify(sighting.traits);
    if (!first.has(key) && first.size < MAX_SIGHTINGS) first.set(key, sighting);
  }
  return [...first.values()];
}

function passageOf({ text, line, inComment }: ProseLine): Passage[] {
  const words = wordsOf(text);
  return words.length > 0 ? [{ words: ` ${words.join(" ")} `, line, inComment }] : [];
}
