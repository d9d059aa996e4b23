// Two failures that are known by where they happened. The test that was running means little for these.
import type { Leak, Site } from "../traits/sites";
import type { Traits } from "../traits/traits";
import type { Evidence } from "./evidence";
import { likenessOf, type Weigh } from "./words";

/** `part` means that the stacks agree as far as they go, but are not enough without the same test. */
type Fit = [fit: "same" | "part", reason: string] | [fit: "other", reason: string, difference: string] | undefined;

const IN_TEST_BODY = /^\w+\.Test[A-Z_]\w*$/;
const POLLS = /wait|poll|eventually|retry|until/i;
/** Panics that strike whichever caller comes next, so that a different caller does not mean a different bug. */
const SHARED_STATE = /^(?:concurrent-map|closed-channel|wait-group)$/;

/** Adds what the stacks show. False where they share no frame. */
export function weighStacks(a: Traits, b: Traits, evidence: Evidence, weigh: Weigh): boolean {
  const compare = { race: races, leak: leaks, timeout: hangs }[a.kind as string];
  const [fit, reason, difference] = (compare ? compare(a, b, evidence) : panics(a, b, weigh)) ?? [];
  if (fit === "other") evidence.note(reason ?? "").add("otherFailure", 1, difference);
  else if (fit === "same") evidence.add("sameStack", 1, reason);
  else if (reason) evidence.note(reason);
  return fit !== undefined;
}

function races(a: Traits, b: Traits, evidence: Evidence): Fit {
  const [ours, theirs] = [names(a.sites).sort(), names(b.sites).sort()];
  const shared = ours.filter((name) => theirs.includes(name));
  if (ours.length === 2 && ours.join() === theirs.join()) return ["same", `same race, between ${ours.join(" and ")}`];
  // Inside a library, one side may be reached from anywhere.
  if (shared.length > 0 && a.accessed === b.accessed && /\S and \S/.test(a.accessed ?? "")) {
    return ["same", `same race, between ${a.accessed}`];
  }
  // Each test that sets a global races with the same reader, from its own body.
  const product = a.sites.find(({ own, inTests }) => own && !inTests)?.name ?? "";
  const againstTests = [a, b].every(({ sites }) => sites.some(({ name }) => IN_TEST_BODY.test(name)));
  if (shared.includes(product) && againstTests && !evidence.has("otherPackage")) {
    return ["same", `same race, between ${product} and a test's own code`];
  }
  // A stack may have been cut from the paste, or be one that the detector could not restore.
  const known = Math.min(ours.length, theirs.length);
  if (known < 2 && shared.length >= known && (known > 0 || evidence.has("sameTest"))) {
    return ["part", ["also a race", ...shared.slice(0, 1)].join(" in ")];
  }
  return shared[0] ? ["other", `a race with an access in ${shared[0]}`, "but with another access"] : undefined;
}

function panics(a: Traits, b: Traits, weigh: Weigh): Fit {
  const [ours, theirs] = [a.sites[0], b.sites[0]];
  if (!ours || ours.name !== theirs?.name) {
    // A concurrent map access crashes in whichever method comes second, so any method of the same type counts.
    const [type, other] = [ours, theirs].map((top) => top?.own && /^(\w+\.\w+)\./.exec(top.name)?.[1]);
    const isOneMap = a.cause === "concurrent-map" && a.cause === b.cause && type && type === other;
    return isOneMap ? ["same", `same unguarded map, in ${type}`] : undefined;
  }
  if (!samePanicValue(a, b, weigh)) return ["other", `a panic in ${ours.name}`, "but with another value"];
  const inOnePackage = callerOf(a)?.split(".")[0] === callerOf(b)?.split(".")[0];
  const hasOneCause = sameCaller(a, b) || (SHARED_STATE.test(a.cause ?? "") && inOnePackage);
  return [hasOneCause && ours.own ? "same" : "part", `same panic, in ${ours.name}`];
}

function hangs(a: Traits, b: Traits, evidence: Evidence): Fit {
  const [ours, theirs] = [a.sites[0], b.sites[0]];
  const deadlock = sharedDeadlock(a, b);
  if (deadlock.length > 0) return ["same", `same deadlock, in ${deadlock.slice(0, 3).join(" and ")}`];
  if (ours && ours.name === theirs?.name) {
    const isOneHang = a.blocked && b.blocked && ours.own && !ours.inTests && !POLLS.test(ours.name) && sameCaller(a, b);
    return [isOneHang ? "same" : "part", `stuck in ${ours.name} there too`];
  }
  if (!evidence.has("sameTest")) return undefined;
  // A test that is only slow is somewhere else each time that its time runs out.
  const isElsewhere = ours && theirs && (a.blocked !== false || b.blocked !== false);
  if (isElsewhere) return ["other", "a timeout too", `but there it is stuck in ${theirs.name}`];
  return a.test ? ["part", "it runs out of time there too"] : ["other", "a timeout too", "but in no known test"];
}

/** The deadlocked functions that both hangs share, if each test is plausibly stuck behind them. Otherwise empty. */
function sharedDeadlock(a: Traits, b: Traits): string[] {
  const [ours, theirs] = [new Set(names(a.deadlocked ?? [])), new Set(names(b.deadlocked ?? []))];
  const shared = [...ours].filter((name) => theirs.has(name));
  const waitsForIt = ({ sites: [top], deadlocked = [] }: Traits): boolean =>
    !top || top.inTests || deadlocked.some(({ file }) => file === top.file);
  const isMost = shared.length * 2 >= Math.min(ours.size, theirs.size);
  return isMost && waitsForIt(a) && waitsForIt(b) ? shared : [];
}

function leaks({ leaks: all = [] }: Traits, { leaks: theirs = [] }: Traits): Fit {
  // A leaked client or server also leaks its libraries' goroutines, so the project's own are compared first.
  const own = all.filter(({ top }) => top.own);
  const ours = own.length > 0 ? own : all;
  const shared = ours.filter((leak) => theirs.some((other) => sameGoroutine(leak, other)));
  if (shared.length === 0) return undefined;
  const reason = `same leaked goroutine, ${[...new Set(shared.map(({ entry }) => entry.name))].slice(0, 3).join(", ")}`;
  if (shared.length < ours.length) return ["other", reason, "but others leak here too"];
  // Any test can leak a library's goroutine.
  return [own.length > 0 ? "same" : "part", reason];
}

/**
 * Goroutines with the same entry function are one even if they wait in different places, unless that function runs
 * tasks from other files, as a worker pool does.
 */
function sameGoroutine(a: Leak, b: Leak): boolean {
  const sameTop = a.top.name === b.top.name;
  if (a.entry.name === b.entry.name) return sameTop || [a, b].every(({ top, entry }) => top.file === entry.file);
  return sameTop && [a, b].some(({ top, entry }) => top.file === entry.file || entry.inTests);
}

function samePanicValue(a: Traits, b: Traits, weigh: Weigh): boolean {
  const [ours, theirs] = [a.complaints[0]?.wording, b.complaints[0]?.wording];
  // The runtime has three messages for one unguarded map, and a late t.Log says whatever its goroutine had to say.
  if (a.cause === b.cause && (a.cause === "concurrent-map" || a.cause === "outlived-test")) return true;
  return !ours || !theirs || !likenessOf(ours, theirs, weigh).otherError;
}

/** A nil receiver is its caller's fault, so two callers may be two bugs. Which test called means nothing. */
function sameCaller(a: Traits, b: Traits): boolean {
  const [ours, theirs] = [callerOf(a), callerOf(b)];
  return ours === undefined || theirs === undefined || ours === theirs;
}

function callerOf({ sites: [, caller] }: Traits): string | undefined {
  return caller?.inTests ? undefined : caller?.name;
}

function names(sites: Site[]): string[] {
  return sites.map(({ name }) => name);
}
