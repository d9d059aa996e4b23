// Tests run in a child process, which ends its own process tree when it is cancelled or this one dies.
import { UserError } from "../core/userError";
import { type Answer, runCli } from "../io/cliProcess";
import { ONLY_IN } from "../io/confinement";
import type { LoopEvent } from "../loop/events";
import type { SweepEvent } from "../loop/sweep/result";
import { directoryIn, type RunInput } from "./inputs";
import type { Call } from "./tool";

/** Runs `flakelens ARGS`, and returns its last event. */
export async function runCommand<Event extends { type: string }>(
  args: string[],
  { directory, goTestFlags, env }: RunInput,
  call: Call,
): Promise<Answer<Event>> {
  const { root, cliPath, go, signal } = call;
  call.progress("Starting");
  const variables = Object.entries(env).map(([name, value]) => `--env=${name}=${value}`);
  const answer = await runCli<Event>(cliPath, {
    args: [...args, ...(go ? [`--go=${go}`] : []), ...variables, "--", ...goTestFlags],
    cwd: await directoryIn(root, directory),
    env: { ...process.env, [ONLY_IN]: root },
    signal,
    onEvent: (event) => {
      const doing = describeEvent(event as unknown as LoopEvent | SweepEvent);
      if (doing) call.progress(doing);
    },
  });
  if (!answer) throw new UserError("Stopped before there was a result.");
  call.secrets.learn(answer);
  return answer;
}

function describeEvent(event: LoopEvent | SweepEvent): string | undefined {
  if (event.type === "building") return "Building";
  if (event.type === "starting") return "Running the test once";
  if (event.type === "explaining") return "Looking for the order that decides it";
  if (event.type === "selecting") return "Choosing the tests";
  if (event.type === "searching") return `Searching: ${event.runs} runs`;
  if (event.type === "sweeping")
    return `Sweeping: ${event.finished} of ${event.tests} tests done, ${event.failed} failed`;
  return "step" in event ? `${event.type[0]?.toUpperCase()}${event.type.slice(1)}: ${event.step}` : undefined;
}
