// Brings a replay to the code as it is now.
import { basename } from "node:path";
import type { Signature } from "../../core/identity/signature";
import { isSignatureOf } from "../../core/identity/stored";
import type { Failure } from "../../core/model";
import { UserError } from "../../core/userError";
import { stretched } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import type { Choice, Effect, Point, Site } from "../choices/model";
import { type Doubt, type NamedSite, nameSite } from "../doubts";
import type { RunRecord } from "../exec/model";
import { conditionsOf, type Scenario } from "../scenario";
import { findSite, sourceLines } from "./anchor";
import type { Anchor, Replay, StoredChoice, StoredPoint } from "./file";

export interface Placed {
  /** The replay with only the choices that still have a site, at today's lines. */
  replay: Replay;
  /** The same choices, in the same order. */
  scenario: Scenario;
  limit?: Site;
  gone: StoredChoice[];
  doubts: Doubt[];
}

export function place(replay: Replay, sites: Site[]): Placed {
  const linesOf = sourceLines();
  const doubts: Doubt[] = [];
  const find = <Stored extends Anchor>(anchor: Stored): { site: Site; now: Stored } | undefined => {
    const found = findSite(anchor, sites, linesOf);
    if (!found) return undefined;
    const { file, line, func, statement, expression } = found.site;
    const now = { ...anchor, file: basename(file), line, func, statement, expression };
    if (!found.exact) doubts.push({ kind: "site-changed", site: named(anchor), now: named(now) });
    return { site: found.site, now };
  };
  const placeChoice = (stored: StoredChoice): { now: StoredChoice; choice: Choice } | undefined => {
    const own = find(stored);
    if (!own) return undefined;
    const { kind, pass, micros, settings } = stored;
    const others = stored.others.flatMap((point) => find<StoredPoint>(point) ?? []);
    const points = others.map(({ site, now }): Point => ({ site, pass: now.pass }));
    const choice = { kind, site: own.site, pass, micros, settings, others: points };
    if (others.length === stored.others.length)
      return { now: { ...own.now, others: others.map(({ now }) => now) }, choice };
    // The site that it waited for is gone, so it becomes a plain delay of the same length.
    if (!stretched(choice, micros)) return undefined;
    return { now: { ...own.now, kind: "delay", others: [], settings: {} }, choice: delayAt(choice, micros) };
  };

  const placed = replay.choices.map(placeChoice);
  const kept = placed.filter((each) => each !== undefined);
  const gone = replay.choices.filter((_, index) => !placed[index]);
  const limit = replay.limit && findSite(replay.limit, sites, linesOf)?.site;
  return {
    replay: {
      ...replay,
      choices: kept.map(({ now }) => now),
      limit: limit && replay.limit && { ...replay.limit, file: basename(limit.file), line: limit.line },
    },
    scenario: { ...conditionsOf(replay), choices: kept.map(({ choice }) => choice) },
    limit,
    gone,
    doubts: [...doubts, ...gone.map((choice): Doubt => ({ kind: "site-gone", site: named(choice) }))],
  };
}

export function requireEverySite({ gone }: Placed): void {
  if (gone.length === 0) return;
  const subject = gone.length === 1 ? "A site of the replay is" : "Sites of the replay are";
  throw new UserError(`${subject} gone from the code: ${gone.map(nameSite).join("; ")}.`, {
    hint: "If that is the fix, verify it: a fresh search then decides.",
  });
}

/** A doubt for each choice that took effect in none of these runs of the placed scenario. */
export function unreached({ replay }: Placed, runs: RunRecord[]): Doubt[] {
  return replay.choices.flatMap((choice, index): Doubt[] => {
    const effects = runs.flatMap(({ observed }) => observed.effects[index] ?? []);
    if (effects.some(wasTried)) return [];
    const [site, pass] = [named(choice), choice.pass === "every" ? 1 : choice.pass];
    const passes = Math.max(0, ...effects.map((effect) => effect.passes));
    return [
      passes >= pass
        ? { kind: "choice-not-offered", site }
        : { kind: "site-not-reached", site, pass: passes > 0 ? pass : undefined },
    ];
  });
}

/** Whether a choice took effect, or at least stalled for its chance, as for a select's case that never became ready. */
export function wasTried(effect: Effect | undefined): boolean {
  return effect !== undefined && (effect.times > 0 || effect.micros > 0);
}

export function goneNeighbours({ neighbours }: Replay, tests: string[]): Doubt[] {
  return neighbours.filter((test) => !tests.includes(test)).map((test) => ({ kind: "neighbour-gone", test }));
}

export function isAmong(failure: Failure, signatures: Signature[]): boolean {
  return signatures.some((known) => isSignatureOf(known, failure));
}

export function failsAsRecorded({ failures }: RunRecord, { signatures }: Replay): boolean {
  return failures.some((failure) => isAmong(failure, signatures));
}

export function named({ statement, func, file, line }: NamedSite): NamedSite {
  return { statement, func, file: basename(file), line };
}
