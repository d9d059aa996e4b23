import { fork } from "node:child_process";
import type { Failure } from "../core/model";
import { UserError } from "../core/userError";
import type { LoopEvent, LoopRequest } from "../loop/events";

export type Answer<Event = LoopEvent> = Extract<Event, { result: unknown } | { type: "patch" }>;

export interface CliRequest<Event = LoopEvent> {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  hunt?: Failure;
  signal: AbortSignal;
  onEvent(event: Event): void;
}

/** How long a cancelled process may take to clean up before it is told again, by a signal. */
const GRACE_MS = 10_000;
const KEPT_OF_STDERR = 2000;

/**
 * Resolves once the process has ended; with nothing, where it was cancelled before it had an answer.
 * When this process dies, the child sees its channel close and stops by itself.
 */
export function runCli<Event extends { type: string } = LoopEvent>(
  cliPath: string,
  { args, cwd, env, hunt, signal, onEvent }: CliRequest<Event>,
): Promise<Answer<Event> | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  // The editor's own execArgv may hold a debugger's port.
  const child = fork(cliPath, args, {
    cwd,
    env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const send = (request: LoopRequest): void => void (child.connected && child.send(request, () => {}));
  if (hunt) send({ type: "hunt", failure: hunt });

  let timer: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    send({ type: "cancel" });
    timer = setTimeout(() => child.kill(), GRACE_MS);
  };
  signal.addEventListener("abort", cancel);

  let answer: Answer<Event> | undefined;
  let error: Error | undefined;
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-KEPT_OF_STDERR);
  });
  child.on("message", (event: Event & Partial<{ message: string; hint: string }>) => {
    if (event.type === "error") error = new UserError(event.message ?? "", { hint: event.hint });
    else if ("result" in event || event.type === "patch") answer = event as Answer<Event>;
    else onEvent(event);
  });

  return new Promise<Answer<Event> | undefined>((resolve, reject) => {
    child.on("error", (cause) =>
      reject(new UserError(`The loop could not start in ${cwd}: ${cause.message}`, { cause })),
    );
    child.on("close", (code, killedBy) => {
      if (answer || signal.aborted) resolve(answer);
      else
        reject(
          error ?? new UserError(`The loop ended without a result (${killedBy ?? `status ${code}`}). ${stderr}`.trim()),
        );
    });
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  });
}
