// Who has the lock that a goroutine waits for, from the run's record of locking and unlocking.
import type { Site } from "../choices/model";
import type { Use } from "../exec/watchProtocol";
import type { BlockedGoroutine, Place, Wait } from "./model";

interface Claim {
  goroutine: number;
  address: number;
  site: Site;
  shared: boolean;
}

/** For each goroutine that waits for a lock, by its id, the claims that stand in its way. */
export type Obstacles = Map<number, { goroutine: number; tookAt?: Place }[]>;

const WAITS_FOR_LOCK = /^(?:sync\.(?:RW)?Mutex|semacquire)/;

/** `goroutines` are all that are alive. */
export function obstaclesOf(goroutines: BlockedGoroutine[], uses: Use[], sites: Site[]): Obstacles {
  const claims = openClaims(uses, sites);
  const pending = new Map<number, Claim>();
  for (const { id, waitsFor, stack } of goroutines) {
    const latest = claims.findLast(({ goroutine }) => goroutine === id);
    if (!latest) continue;
    // Cond.Wait gives its lock up, inside the standard library.
    const gaveItUp = stack.some(({ func }) => func === "sync.(*Cond).Wait");
    const isThere = stack.some(({ file, line }) => line === latest.site.line && samePath(file, latest.site.file));
    if (!gaveItUp && !(WAITS_FOR_LOCK.test(waitsFor) && isThere)) continue;
    claims.splice(claims.indexOf(latest), 1);
    if (!gaveItUp) pending.set(id, latest);
  }

  const obstacles: Obstacles = new Map();
  for (const [id, wanted] of pending) {
    const conflicts = (other: Claim): boolean => other.address === wanted.address && !(wanted.shared && other.shared);
    const holders = claims.filter(conflicts).map(({ goroutine, site }) => ({ goroutine, tookAt: placeOf(site) }));
    // A writer that waits keeps new readers out.
    const writers = wanted.shared && holders.length === 0 ? [...pending.values()].filter(conflicts) : [];
    obstacles.set(id, [...holders, ...writers.map(({ goroutine }) => ({ goroutine }))]);
  }
  return obstacles;
}

export function withLockHolders(
  goroutines: BlockedGoroutine[],
  obstacles: Obstacles,
  alive: Set<number>,
): BlockedGoroutine[] {
  return goroutines.map((goroutine) => {
    const { goroutine: id = 0, tookAt } = obstacles.get(goroutine.id)?.[0] ?? {};
    return tookAt ? { ...goroutine, lockHolder: { id, tookAt, ended: !alive.has(id) } } : goroutine;
  });
}

/** The first cycle that can be reached from `goroutines`, in their order. */
export function cycleOf(goroutines: BlockedGoroutine[], obstacles: Obstacles): Wait[] {
  const byId = new Map(goroutines.map((goroutine) => [goroutine.id, goroutine]));
  const visited = new Set<number>();
  const follow = (path: Wait[], last: Wait): Wait[] | undefined => {
    const again = path.findIndex(({ goroutine }) => goroutine === last.goroutine);
    if (again >= 0) return [last, ...path.slice(again + 1)];
    if (visited.has(last.goroutine.id)) return undefined;
    visited.add(last.goroutine.id);
    for (const { goroutine: id, tookAt } of obstacles.get(last.goroutine.id) ?? []) {
      const goroutine = byId.get(id);
      const cycle = goroutine && follow([...path, last], { goroutine, ...(tookAt && { holds: tookAt }) });
      if (cycle) return cycle;
    }
    return undefined;
  };
  for (const goroutine of goroutines) {
    const cycle = follow([], { goroutine });
    if (cycle) return cycle;
  }
  return [];
}

/** The calls of Lock that no Unlock has answered, oldest first. The last of a goroutine may not have returned. */
function openClaims(uses: Use[], sites: Site[]): Claim[] {
  const byKey = new Map(uses.length > 0 ? sites.map((site) => [site.key, site]) : []);
  const claims: Claim[] = [];
  const deferred: Use[] = [];
  const tried = new Set<string>();
  const release = (goroutine: number, address: number): void => {
    const own = claims.findLastIndex((claim) => claim.address === address && claim.goroutine === goroutine);
    if (own < 0 && tried.has(`${goroutine} ${address}`)) return;
    // Go lets one goroutine unlock what another locked.
    const released = own >= 0 ? own : claims.findIndex((claim) => claim.address === address);
    if (released >= 0) claims.splice(released, 1);
  };
  for (const use of uses) {
    const { goroutine, siteKey, address } = use;
    const site = byKey.get(siteKey);
    if (site?.operation === "lock") {
      // Whether a TryLock succeeded is not recorded.
      if (/\.TryR?Lock\(/.test(site.statement)) tried.add(`${goroutine} ${address}`);
      else claims.push({ goroutine, address, site, shared: site.statement.includes("RLock(") });
    } else if (site?.position !== "deferred") release(goroutine, address);
    else if (address !== 0) deferred.push(use);
    else {
      const at = deferred.findLastIndex((each) => each.goroutine === goroutine && each.siteKey === siteKey);
      if (at >= 0) release(goroutine, deferred.splice(at, 1)[0]?.address ?? 0);
    }
  }
  return claims;
}

function placeOf({ package: importPath, func, file, line }: Site): Place {
  return { func: `${importPath}.${func}`, file, line };
}

/** Go prints forward slashes on Windows too. */
function samePath(a: string, b: string): boolean {
  return a.replaceAll("\\", "/") === b.replaceAll("\\", "/");
}
