// `flakelens verify`: builds a replay's test, has it judged, and makes sure that the verdict is about today's code.
import { randomInt } from "node:crypto";
import { basename } from "node:path";
import { masked, secretsPrintedIn } from "../../core/secrets/mask";
import type { Binary } from "../build/model";
import { editedSince, snapshotOf } from "../codeVersion";
import { aboutTest, type Context, failingRunOf, logOf } from "../context";
import type { Replay } from "../replay/file";
import { withReplay } from "../replay/open";
import { isAmong } from "../replay/place";
import { forcedSitesOf, storedScenario } from "../replay/record";
import type { ForcedSite, VerifyResult } from "../results";
import { mostPasses } from "../scenario";
import { judge } from "./judge";
import { markdownOf } from "./markdown";
import type { JudgeOptions, Objection } from "./model";
import { summaryOf, verdictOf } from "./summary";

export function verify(
  replay: Replay,
  options: Pick<JudgeOptions, "maxMillis" | "neighbours">,
  context: Context,
): Promise<VerifyResult> {
  const began = Date.now();
  return withReplay(replay, context, async ({ request, placed, onStep, doubts }) => {
    const { binary } = request;
    const code = await snapshotOf(binary.sourceDirectories);
    const buildTime = { began, ended: Date.now() };
    const judged = await judge(request, replay, placed, {
      ...{ ...options, onStep, seed: randomInt(2 ** 31) },
      codeChanged: code.digest !== replay.code,
    });
    const files = (await editedSince(code, buildTime)).map((path) => basename(path));
    const edited = files.length > 0 ? { kind: "code-edited" as const, files } : undefined;
    // A run that failed stays a fact about the code that was built, but a clean one says nothing of the new code.
    const judgement = edited && !judged.objection ? { ...judged, undecided: edited } : judged;

    const { objection, undecided, steps } = judgement;
    const allDoubts = [...doubts, ...judgement.doubts, ...(edited && objection ? [edited] : [])];
    const result = {
      ...aboutTest(binary, replay.run, code, allDoubts),
      ...{ verdict: verdictOf(judgement), undecided, summary: summaryOf(replay, judgement), steps },
      runs: steps.reduce((sum, { runs }) => sum + runs, 0),
      failed: steps.reduce((sum, { failed }) => sum + failed, 0),
      ...(await failingRunOf(objection?.run, binary, (failure) => isAmong(failure, replay.signatures))),
      beside: await Promise.all(
        judgement.beside.map(async ({ run, ...aside }) => ({ ...aside, log: await logOf(run) })),
      ),
      sites: objection ? sitesOf(objection, replay, binary) : [],
      untried: { neighbours: judgement.untriedNeighbours },
    };
    const printed = [objection, ...judgement.beside].map((each) => secretsPrintedIn(each?.run.output ?? ""));
    const shown = masked({ replay, result }, context.setup.env, { ...process.env }, printed);
    return { ...result, markdown: markdownOf(shown) };
  });
}

function sitesOf({ forced, run }: Objection, replay: Replay, binary: Binary): ForcedSite[] {
  if (!forced) return [];
  const { hits, tries } = forced;
  const now = { ...replay, ...storedScenario(forced, binary, mostPasses([run])), hits, tries, unproven: undefined };
  return forcedSitesOf(now, forced, [run]);
}
