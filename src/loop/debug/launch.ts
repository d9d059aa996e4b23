// A replay, built for Delve: unoptimised, with no time limit, and stopping by itself where the flake happens.
import { copyFile, mkdir, mkdtemp } from "node:fs/promises";
import { basename, join } from "node:path";
import type { SourceLocation } from "../../core/model";
import { placeOf } from "../../core/text/phrases";
import { cachePath } from "../../io/cacheDirectory";
import { pruneFolder } from "../../io/files";
import type { Binary } from "../build/model";
import { HOOK_PACKAGE } from "../choices/instrumenter";
import type { Choice } from "../choices/model";
import type { Context } from "../context";
import { PLAN_VARIABLE } from "../exec/hookProtocol";
import { prepareLaunch } from "../exec/launch";
import { measure } from "../experiment";
import { goSources } from "../goSources";
import type { Harness } from "../harness";
import type { Replay } from "../replay/file";
import { buildOptionsFor, withReplay } from "../replay/open";
import { conditionsOf, type Run } from "../scenario";
import { readyToAsk } from "../why/command";
import { explain } from "../why/explain";
import { gatherEvidence, type WhyRequest } from "../why/why";
import { type DebugPlan, planAtChoice, planInWindow } from "./plan";

/** What `dlv exec` needs. It outlives this process: whoever starts it removes `folder` afterwards. */
export interface DebugLaunch {
  folder: string;
  program: string;
  args: string[];
  cwd: string;
  /** What differs from the environment that Flakelens was started in. */
  env: Record<string, string>;
  moduleRoot: string;
  /** Where the sources lie that the binary knows under another path. */
  sources: { path: string; inBinary: string }[];
  /** Absent where the replay forces nothing. */
  stop?: SourceLocation;
  /** What the user will see, in a sentence or two. */
  summary: string;
}

const FINDING_THE_PAIR_MILLIS = 20_000;
const REHEARSALS = 3;

export function prepareDebugging(replay: Replay, context: Context): Promise<DebugLaunch> {
  // A loop over a map may have no site at which to stop otherwise.
  const valued = replay.choices
    .filter(({ position }) => position === "map")
    .map((each) => each.package.replace(/_test$/, ""));
  const usual = buildOptionsFor(replay, context);
  const options = { ...usual, everyStatement: [...(usual.everyStatement ?? []), ...valued] };
  return withReplay(
    replay,
    context,
    async (opened) => {
      const { harness, request } = await readyToAsk(replay, opened, FINDING_THE_PAIR_MILLIS);
      const evidence = await gatherEvidence(harness, request);
      const inWindow = planInWindow(evidence, explain(evidence, request, harness.binary).explanation);
      const atChoice = planAtChoice(request.scenario.choices, evidence.replayed?.observed.trace);

      opened.onStep({ type: "building" });
      const all = [request.scenario, inWindow, atChoice].flatMap((plan) => plan?.choices ?? []);
      const sites = [...new Set(all.flatMap((choice) => [choice, ...choice.others]).map(({ site }) => site.key))];
      const binary = await opened.builder.build(replay.package, { ...options, debug: { sites } });
      const plan = inWindow && (await rehearses(inWindow, { ...harness, binary }, request)) ? inWindow : atChoice;
      context.signal.throwIfAborted();
      const settings = { ...harness.settings, ...conditionsOf(request.scenario), verbose: true };
      const launch = await keepLaunch(binary, settings, plan?.choices ?? request.scenario.choices);
      return { ...launch, stop: plan && { file: plan.stop.file, line: plan.stop.line }, summary: summaryOf(plan) };
    },
    options,
  );
}

/** Whether the plan, which was made for another build, reaches its stop in this one and then fails as the replay does. */
async function rehearses(
  { choices }: DebugPlan,
  harness: Harness,
  { scenario, isFlake }: WhyRequest,
): Promise<boolean> {
  const isHit = ({ failures, observed }: Run): boolean =>
    failures.some(isFlake) && Boolean(observed.effects.at(-1)?.times);
  const { hits } = await measure(
    harness,
    { ...scenario, choices },
    { runs: REHEARSALS, isHit, settled: (arm) => arm.hits > 0 },
  );
  return hits > 0;
}

async function keepLaunch(
  binary: Binary,
  settings: Harness["settings"],
  choices: Choice[],
): Promise<Omit<DebugLaunch, "summary">> {
  const { program, args, cwd, env, dispose } = prepareLaunch(binary, settings, { choices, budgetMillis: Infinity });
  try {
    await pruneFolder(cachePath("debug"));
    await mkdir(cachePath("debug"), { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(cachePath("debug", "replay-"));
    const [keptProgram, keptPlan] = [join(folder, basename(program)), join(folder, "plan")];
    await Promise.all([copyFile(program, keptProgram), copyFile(env[PLAN_VARIABLE] ?? "", keptPlan)]);
    const changed = Object.entries(env).flatMap(([name, value]) =>
      value === undefined || value === process.env[name] ? [] : [[name, value]],
    );
    const sources = [
      { path: join(goSources, "hook"), inBinary: join(binary.module.root, HOOK_PACKAGE) },
      ...binary.launch.moduleCopies.map(({ original, copy }) => ({ path: original, inBinary: copy })),
    ];
    return {
      folder,
      moduleRoot: binary.module.root,
      program: keptProgram,
      args,
      cwd,
      env: { ...Object.fromEntries(changed), [PLAN_VARIABLE]: keptPlan },
      sources,
    };
  } finally {
    dispose();
  }
}

function summaryOf(plan: DebugPlan | undefined): string {
  if (!plan) return "The replay forces nothing, so the test stops only at your breakpoints, and may well pass.";
  const { stop, held } = plan;
  return held
    ? `The test stops at ${placeOf(stop)}, while ${held.goroutine} is held at ${placeOf(held)}. Step on to see it fail.`
    : `The test stops at ${placeOf(stop)}, where the replay forces its choice. Step on to see it fail.`;
}
