// The life of one command: who hears its events, and what stops it.
import type { Failure } from "../../core/model";
import { UserError } from "../../core/userError";
import type { LoopEvent, LoopRequest } from "../../loop/events";
import { loopLines, Progress, type ProgressLines } from "./progress";

interface AnyEvent {
  type: string;
}

export interface Session<Event = LoopEvent> {
  signal: AbortSignal;
  onEvent(event: Event): void;
  /** The failure that a forking parent sends. */
  hunted: Promise<Failure>;
}

export interface Answer<Event = LoopEvent> {
  exitCode: 0 | 1 | 2;
  /** For a forking parent. */
  event?: Event;
  json: () => object;
  text: () => string;
}

interface Options {
  json?: boolean;
  /** The JSON document that stands for an error. By default it has only `error`. */
  errorJson?(message: string): object;
}

const STOPPING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const PARENT_CHECK_MILLIS = 500;
const EVENT_MILLIS = 100;
const LIVE_EVENTS = new Set<string>(["searching", "shrinking", "replaying", "verifying"]);

export function inSession(options: Options, work: (session: Session) => Promise<Answer>): Promise<void> {
  return inSessionOf({ ...options, linesOf: loopLines }, work);
}

/** For a command with events of its own. */
export async function inSessionOf<Event extends AnyEvent>(
  {
    json,
    errorJson = (error) => ({ error }),
    linesOf = () => ({}),
  }: Options & { linesOf?(event: Event): ProgressLines },
  work: (session: Session<Event>) => Promise<Answer<Event>>,
): Promise<void> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const stop = (): void => stopper.abort(new UserError("Stopped before there was a result."));
  const unwatch = watchForTheEnd(stop);
  const progress = process.send ? undefined : new Progress(process.stderr);
  const onEvent = throttled<Event>((event) =>
    progress ? progress.show(event.type, linesOf(event)) : void send(event),
  );
  const hunted = new Promise<Failure>((resolve) => {
    if (!process.send) return;
    process.on("message", (request: LoopRequest) => (request.type === "hunt" ? resolve(request.failure) : stop()));
  });

  try {
    const answer = await work({ signal, onEvent, hunted }).finally(() => progress?.clear());
    process.exitCode = answer.exitCode;
    if (!progress && answer.event) await send(answer.event);
    else process.stdout.write(json ? `${JSON.stringify({ schema: 1, ...answer.json() })}\n` : answer.text());
  } catch (thrown) {
    const error = signal.aborted && !(thrown instanceof UserError) ? signal.reason : thrown;
    const message = error instanceof Error ? error.message : String(error);
    const hint = error instanceof UserError ? error.hint : undefined;
    if (!progress) await send({ type: "error", message, hint });
    else if (json) console.log(JSON.stringify({ schema: 1, ...errorJson(hint ? `${message} ${hint}` : message) }));
    throw error;
  } finally {
    unwatch();
    if (process.connected) process.disconnect();
  }
}

function watchForTheEnd(stop: () => void): () => void {
  for (const name of STOPPING_SIGNALS) process.on(name, stop);
  process.on("disconnect", stop);
  // With the terminal or the pipe's reader gone, a write fails; that must not skip the cleaning up.
  process.stderr.on("error", stop);
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (parent > 1 && !isParent(parent)) stop();
  }, PARENT_CHECK_MILLIS);
  return () => {
    clearInterval(timer);
    for (const name of STOPPING_SIGNALS) process.off(name, stop);
  };
}

/** An orphan gets a new parent on Unix. On Windows it keeps the old id, which then names no process. */
function isParent(pid: number): boolean {
  if (process.platform !== "win32") return process.ppid === pid;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Lets through each new step, and its counts a few times a second. */
function throttled<Event extends AnyEvent>(onEvent: (event: Event) => void): (event: Event) => void {
  let last = { key: "", at: 0 };
  return (event) => {
    const now = { key: `${event.type} ${"step" in event ? event.step : ""}`, at: performance.now() };
    if (LIVE_EVENTS.has(event.type) && now.key === last.key && now.at - last.at < EVENT_MILLIS) return;
    last = now;
    onEvent(event);
  };
}

/** A parent that has gone is no error: it has stopped the work. */
function send<Event extends AnyEvent>(event: Event): Promise<void> {
  return new Promise((resolve) => {
    if (process.connected) process.send?.(event, () => resolve());
    else resolve();
  });
}
