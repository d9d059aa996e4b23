// Brings a replay to the code as it is now.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { sameSignature } from "../../../core/identity/same";
import { signatureOf } from "../../../core/identity/signature";
import { flagNameOf } from "../../../core/reproduce";
import { UserError } from "../../../core/userError";
import { capture } from "../../exec/process";
import { sitesOfFiles } from "../../run/instrumenter";
import type { Context } from "../context";
import type { HarnessOptions, Run, Schedule, Site, Target } from "../model";
import { settingOf } from "../schedules";
import { findSite, sourceLines } from "./anchor";
import { type RecordedDelay, type Replay, splitVariable } from "./file";

export interface Prepared {
  target: Target;
  extraSites: HarnessOptions["extraSites"];
  notes: string[];
}

export interface Placed {
  /** The replay with only the delays that still have a site, at today's lines. */
  replay: Replay;
  schedule: Schedule;
  gone: RecordedDelay[];
  notes: string[];
}

const IS_OWN =
  "{{with .Module}}{{if .Main}}own{{else}}{{with .Replace}}{{if not .Version}}own{{end}}{{end}}{{end}}{{end}}";

/** What to build for a replay. The user's own flags and variables come last, and win. */
export async function prepare(replay: Replay, { toolchain, signal }: Context): Promise<Prepared> {
  const target: Target = {
    ...toolchain,
    packagePattern: replay.package,
    run: replay.run,
    goTestFlags: [...replay.goTestFlags, ...toolchain.goTestFlags],
    env: { ...Object.fromEntries(replay.env.map(splitVariable)), ...toolchain.env },
    instrument: [...replay.instrument, ...toolchain.instrument],
  };
  const tested = await lookUp(replay.package, target, signal);
  if (!tested.own) {
    throw new UserError(`The replay is for ${replay.package}, which is no package of the module at ${target.cwd}.`, {
      hint: "Run it inside the module that it was recorded in.",
    });
  }

  const linesOf = sourceLines();
  const extraSites: Prepared["extraSites"] = [];
  for (const delay of replay.delays.filter(({ chosen }) => chosen)) {
    const inTested = delay.package.replace(/_test$/, "") === replay.package;
    const { directory } = inTested ? tested : await lookUp(delay.package, target, signal);
    const file = join(directory, delay.file);
    if (!directory || !existsSync(file)) continue;
    const found = findSite(delay, await sitesOfFiles(target, delay.package, [file], signal), linesOf);
    if (found) extraSites.push({ file, line: found.site.line });
  }
  return { target, extraSites, notes: omissionNotes(replay, target) };
}

export function place(replay: Replay, sites: Site[]): Placed {
  const linesOf = sourceLines();
  const placed: Placed = {
    replay: { ...replay, delays: [] },
    schedule: { ...settingOf(replay), delays: [] },
    gone: [],
    notes: [],
  };
  for (const delay of replay.delays) {
    const found = findSite(delay, sites, linesOf);
    if (!found) {
      placed.gone.push(delay);
      continue;
    }
    const { site } = found;
    const now = { ...delay, file: basename(site.file), line: site.line, func: site.func, statement: site.statement };
    placed.replay.delays.push(now);
    placed.schedule.delays.push({ site, pass: delay.pass, micros: delay.micros });
    if (!found.exact) placed.notes.push(`The site ${nameSite(delay)} has changed; it is taken to be ${nameSite(now)}.`);
  }
  return placed;
}

export function requireEverySite({ gone }: Placed): void {
  if (gone.length === 0) return;
  const subject = gone.length === 1 ? "A site of the replay is" : "Sites of the replay are";
  throw new UserError(`${subject} gone from the code: ${gone.map(nameSite).join("; ")}.`, {
    hint: "If that is the fix, `flakelens verify` judges it with a fresh search.",
  });
}

export function nameSite({ statement, func, file, line }: RecordedDelay): string {
  return `\`${statement}\` in ${func} (${file}:${line})`;
}

export function failsAsRecorded(run: Run, { signatures }: Replay): boolean {
  if (run.outcome !== "failed") return false;
  if (signatures.length === 0) return run.failures.length === 0;
  return run.failures.map(signatureOf).some((ours) => signatures.some((theirs) => sameSignature(ours, theirs)));
}

/** Counts where runs went, to tell a delay that changed nothing from one that was never made. */
export class Reach {
  private readonly mostPasses = new Map<number, number>();
  private readonly delayed = new Set<number>();

  add({ injections }: Run): void {
    for (const { site, passes, delayed } of injections) {
      this.mostPasses.set(site.id, Math.max(passes, this.passesOf(site)));
      if (delayed > 0) this.delayed.add(site.id);
    }
  }

  passesOf(site: Site): number {
    return this.mostPasses.get(site.id) ?? 0;
  }

  /** A sentence for each delay that no run made. */
  misses({ replay, schedule }: Pick<Placed, "replay" | "schedule">): string[] {
    return replay.delays.flatMap((delay, at) => {
      const site = schedule.delays[at]?.site;
      if (!site || this.delayed.has(site.id)) return [];
      const what = this.passesOf(site) === 0 ? "the site" : `pass ${delay.pass} of the site`;
      return [`No run reached ${what} ${nameSite(delay)}, so nothing was delayed there.`];
    });
  }
}

async function lookUp(
  importPath: string,
  target: Target,
  signal: AbortSignal,
): Promise<{ own: boolean; directory: string }> {
  const flags = target.goTestFlags.filter((flag) => /^--?(?:tags|mod|modfile)=/.test(flag));
  const { code, stdout, stderr } = await capture(
    target.go,
    ["list", "-e", "-find", ...flags, "-f", `${IS_OWN}\n{{.Dir}}`, "--", importPath],
    { cwd: target.cwd, env: { ...process.env, ...target.env }, signal },
  );
  if (code !== 0) throw new UserError(`\`go list\` failed in ${target.cwd}: ${stderr.trim()}`);
  const [own, directory = ""] = stdout.split(/\r?\n/);
  return { own: own === "own", directory };
}

function omissionNotes({ omitted }: Replay, { goTestFlags, env }: Target): string[] {
  const given = new Set([
    ...goTestFlags.map((flag) => `-${flagNameOf(flag)}`),
    ...Object.keys({ ...process.env, ...env }),
  ]);
  const missing = omitted.filter((name) => !given.has(name));
  if (missing.length === 0) return [];
  const advice = "If the test needs them, give flags after -- and variables with --env.";
  return [`The loop also had ${missing.join(", ")}, which a replay may not hold. ${advice}`];
}
