// Two failures that are known by where they happened. The test that was running means little for these.
import type { Evidence, Site } from "../reading/evidence";
import { samePackage } from "../reading/testName";
import { related, same, type Verdict, type Weigh } from "./finding";
import { likenessOf } from "./likeness";
import { compareMessages, describeRelation, relationOf } from "./messages";

const POLLS = /wait|poll|eventually|retry|until/i;
const MAP_MISUSE = /concurrent map/;

export function compareRaces(a: Evidence, b: Evidence): Verdict | undefined {
  const inTest = relationOf(a, b) !== "other";
  const [ours, theirs] = [names(a.sites).sort(), names(b.sites).sort()];
  const shared = ours.filter((name) => theirs.includes(name));
  if (ours.length === 2 && ours.join() === theirs.join()) {
    return same("exact", 1 + Number(inTest), `same race, between ${ours.join(" and ")}`);
  }
  // Inside a library, one side may be reached from anywhere.
  if (shared.length > 0 && a.accessed === b.accessed && /\S and \S/.test(a.accessed ?? "")) {
    return same("near", 1 + Number(inTest), `same race, between ${a.accessed}`);
  }
  // A stack that was cut from the paste, or that the detector could not restore, contradicts nothing.
  const known = Math.min(ours.length, theirs.length);
  if (inTest && a.test && known < 2 && shared.length >= known) {
    return same("near", known, describeRelation(a, "same"), ["also a race", ...shared.slice(0, 1)].join(" in "));
  }
  return shared.length > 0 ? related(3, `another race with an access in ${shared[0]}`) : undefined;
}

export function comparePanics(a: Evidence, b: Evidence, weigh: Weigh): Verdict | undefined {
  const [top] = a.sites;
  if (!top || b.sites.length === 0) return compareMessages(a, b, weigh);
  if (top.name !== b.sites[0]?.name) return undefined;
  if (!samePanicValue(a, b, weigh)) return related(3, `another panic in ${top.name}`);
  const inTest = a.test !== undefined && relationOf(a, b) !== "other";
  const caller = callerOf(a);
  if (sameCaller(a, b) && (top.own || samePackage(a.package, b.package) !== false)) {
    const from = caller && caller === callerOf(b) ? `, called from ${caller}` : "";
    return same("exact", 1 + Number(inTest), `same panic, in ${top.name}${from}`);
  }
  const reason = `same panic, in ${top.name}`;
  return inTest
    ? same("near", 1, describeRelation(a, "same"), reason)
    : related(3.5, reason, "but from another caller");
}

export function compareTimeouts(a: Evidence, b: Evidence): Verdict | undefined {
  const relation = relationOf(a, b);
  const [top] = a.sites;
  const samePlace = top !== undefined && top.name === b.sites[0]?.name;
  if (relation !== "other") {
    const test = describeRelation(a, relation);
    if (samePlace) return same("exact", 2, test, `stuck in ${top.name} there too`);
    // The alarm finds a test that is only slow at another place each time.
    const comparable = top !== undefined && b.sites.length > 0 && (a.blocked !== false || b.blocked !== false);
    if (comparable) return related(2.5, test, `but there it is stuck in ${b.sites[0]?.name}`);
    return a.test ? same("near", 1, test, "it runs out of time there too") : related(2, test, "a timeout there too");
  }
  if (!samePlace) return undefined;
  const reason = `stuck in ${top.name} there too`;
  const isDeadlock = a.blocked && b.blocked && top.own && !top.inTestFile && !POLLS.test(top.name) && sameCaller(a, b);
  return isDeadlock ? same("message", 1, reason) : related(2, reason, "but in another test");
}

export function compareLeaks(a: Evidence, b: Evidence): Verdict | undefined {
  const theirs = names(b.sites);
  // A leaked client or server drags goroutines of its libraries along.
  const own = a.sites.filter((site) => site.own);
  const ours = [...new Set(names(own.length > 0 ? own : a.sites))];
  const shared = ours.filter((name) => theirs.includes(name));
  if (shared.length === 0) return undefined;
  const reason = `same leaked goroutine, ${shared.slice(0, 3).join(", ")}`;
  if (shared.length < ours.length) return related(3, reason, "but others leak here too");
  if (own.length === 0 && relationOf(a, b) === "other")
    return related(2, reason, "a library's, which any test can leak");
  return same("exact", shared.length / theirs.length, reason);
}

function samePanicValue(a: Evidence, b: Evidence, weigh: Weigh): boolean {
  const [ours, theirs] = [a.complaints[0]?.wording, b.complaints[0]?.wording];
  if (!ours || !theirs) return true;
  // The runtime words one unguarded map in three ways, by who was caught.
  if ([ours, theirs].every(({ sequence }) => MAP_MISUSE.test(sequence.join(" ")))) return true;
  const { share, otherError } = likenessOf(ours, theirs, weigh);
  return share >= 0.6 && !otherError;
}

/** A nil receiver is its caller's fault, so two callers may be two bugs. Which test called means nothing. */
function sameCaller(a: Evidence, b: Evidence): boolean {
  const [ours, theirs] = [callerOf(a), callerOf(b)];
  return ours === undefined || theirs === undefined || ours === theirs;
}

function callerOf({ sites: [, caller] }: Evidence): string | undefined {
  return caller?.inTestFile ? undefined : caller?.name;
}

function names(sites: Site[]): string[] {
  return sites.map(({ name }) => name);
}
