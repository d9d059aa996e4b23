// Two failures that are known by where they happened. The test that was running means little for these.
import type { Evidence } from "../reading/evidence";
import type { Leak, Site } from "../reading/stacks";
import { samePackage } from "../reading/testName";
import { related, same, type Verdict, type Weigh } from "./finding";
import { likenessOf } from "./likeness";
import { compareMessages, describeRelation, relationOf } from "./messages";

const IN_TEST_BODY = /^\w+\.Test[A-Z_]\w*$/;
const POLLS = /wait|poll|eventually|retry|until/i;
/** Whoever calls next trips over state that another goroutine changed. */
const SHARED_STATE = /^(?:concurrent-map|closed-channel|wait-group)$/;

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
  // Each test that sets a global races with the same reader, from its own body.
  const [product] = a.sites.filter(({ own, inTests }) => own && !inTests);
  const againstTests = [a, b].every(({ sites }) => sites.some(({ name }) => IN_TEST_BODY.test(name)));
  if (product && shared.includes(product.name) && againstTests && samePackage(a.package, b.package)) {
    return same("message", 1, `same race, between ${product.name} and a test's own code`);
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
  if (top.name !== b.sites[0]?.name) return inOneMap(a, b);
  if (!samePanicValue(a, b, weigh)) return related(3, `another panic in ${top.name}`);
  const inTest = a.test !== undefined && relationOf(a, b) !== "other";
  const caller = callerOf(a);
  const inOnePackage = caller?.split(".")[0] === callerOf(b)?.split(".")[0];
  const hasOneCause = sameCaller(a, b) || (SHARED_STATE.test(a.cause ?? "") && inOnePackage);
  if (hasOneCause && (top.own || samePackage(a.package, b.package) !== false)) {
    const from = caller && caller === callerOf(b) ? `, called from ${caller}` : "";
    return same("exact", 1 + Number(inTest), `same panic, in ${top.name}${from}`);
  }
  const reason = `same panic, in ${top.name}`;
  return inTest
    ? same("near", 1, describeRelation(a, "same"), reason)
    : related(3.5, reason, "but from another caller");
}

/** The runtime stops whichever of a map's users it catches. */
function inOneMap(a: Evidence, b: Evidence): Verdict | undefined {
  const [ours, theirs] = [a, b].map(({ sites: [top] }) => top?.own && /^(\w+\.\w+)\./.exec(top.name)?.[1]);
  const isOne = a.cause === "concurrent-map" && a.cause === b.cause && ours && ours === theirs;
  return isOne ? same("message", 1, `same unguarded map, in ${ours}`) : undefined;
}

export function compareTimeouts(a: Evidence, b: Evidence): Verdict | undefined {
  const relation = relationOf(a, b);
  const [top] = a.sites;
  const samePlace = top !== undefined && top.name === b.sites[0]?.name;
  if (relation !== "other" && samePlace) {
    return same("exact", 2, describeRelation(a, relation), `stuck in ${top.name} there too`);
  }
  const deadlock = sharedDeadlock(a, b);
  if (deadlock) return deadlock;
  if (relation !== "other") {
    const test = describeRelation(a, relation);
    // The alarm finds a test that is only slow at another place each time.
    const comparable = top !== undefined && b.sites.length > 0 && (a.blocked !== false || b.blocked !== false);
    if (comparable) return related(2.5, test, `but there it is stuck in ${b.sites[0]?.name}`);
    return a.test ? same("near", 1, test, "it runs out of time there too") : related(2, test, "a timeout there too");
  }
  if (!samePlace) return undefined;
  const reason = `stuck in ${top.name} there too`;
  const isOneHang = a.blocked && b.blocked && top.own && !top.inTests && !POLLS.test(top.name) && sameCaller(a, b);
  return isOneHang ? same("message", 1, reason) : related(2, reason, "but in another test");
}

/** The test may only be waiting for the goroutines that block each other, or be the next to want their lock. */
function sharedDeadlock(a: Evidence, b: Evidence): Verdict | undefined {
  const [ours, theirs] = [a, b].map(({ deadlocked = [] }) => new Set(names(deadlocked))) as [Set<string>, Set<string>];
  const shared = [...ours].filter((name) => theirs.has(name));
  const waitsForIt = ({ sites: [top], deadlocked = [] }: Evidence): boolean =>
    !top || top.inTests || deadlocked.some(({ file }) => file === top.file);
  const isOne = shared.length > 0 && shared.length * 2 >= Math.min(ours.size, theirs.size);
  if (!isOne || !waitsForIt(a) || !waitsForIt(b)) return undefined;
  return same("message", 1 + shared.length, `same deadlock, in ${shared.slice(0, 3).join(" and ")}`);
}

export function compareLeaks(a: Evidence, b: Evidence): Verdict | undefined {
  const [all = [], theirs = []] = [a.leaks, b.leaks];
  // A leaked client or server drags goroutines of its libraries along.
  const own = all.filter(({ top }) => top.own);
  const ours = own.length > 0 ? own : all;
  const shared = ours.filter((leak) => theirs.some((other) => sameGoroutine(leak, other)));
  if (shared.length === 0) return undefined;
  const reason = `same leaked goroutine, ${[...new Set(shared.map(({ entry }) => entry.name))].slice(0, 3).join(", ")}`;
  if (shared.length < ours.length) return related(3, reason, "but others leak here too");
  if (own.length === 0 && relationOf(a, b) === "other") {
    return related(2, reason, "a library's, which any test can leak");
  }
  return same("exact", shared.length / theirs.length, reason);
}

/** A loop is caught anywhere in its round, but a function that runs other files' tasks says nothing of the task. */
function sameGoroutine(a: Leak, b: Leak): boolean {
  const sameTop = a.top.name === b.top.name;
  if (a.entry.name === b.entry.name) return sameTop || [a, b].every(({ top, entry }) => top.file === entry.file);
  return sameTop && [a, b].some(({ top, entry }) => top.file === entry.file || entry.inTests);
}

function samePanicValue(a: Evidence, b: Evidence, weigh: Weigh): boolean {
  const [ours, theirs] = [a.complaints[0]?.wording, b.complaints[0]?.wording];
  if (!ours || !theirs) return true;
  // The runtime words one unguarded map in three ways, by who was caught.
  // What a late t.Log says is whatever its goroutine had to say.
  if (a.cause === b.cause && (a.cause === "concurrent-map" || a.cause === "outlived-test")) return true;
  const { share, otherError } = likenessOf(ours, theirs, weigh);
  return share >= 0.6 && !otherError;
}

/** A nil receiver is its caller's fault, so two callers may be two bugs. Which test called means nothing. */
function sameCaller(a: Evidence, b: Evidence): boolean {
  const [ours, theirs] = [callerOf(a), callerOf(b)];
  return ours === undefined || theirs === undefined || ours === theirs;
}

function callerOf({ sites: [, caller] }: Evidence): string | undefined {
  return caller?.inTests ? undefined : caller?.name;
}

function names(sites: Site[]): string[] {
  return sites.map(({ name }) => name);
}
