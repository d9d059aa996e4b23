// `flakelens replay FILE --debug`: Delve's own terminal, stopped where the flake happens.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findDelve, noDelve } from "../../loop/debug/delve";
import { type DebugLaunch, prepareDebugging } from "../../loop/debug/launch";
import { readReplay } from "../../loop/replay/file";
import { screenOf } from "../explain/screen";
import { theReplay } from "../loop/operands";
import { type CommonFlags, settingsOf, splitWords } from "../loop/options";
import { page, paragraph } from "../loop/page";
import { inSession } from "../loop/session";

export async function debugAction(words: string[], flags: CommonFlags): Promise<void> {
  const { operands, goTestFlags, json } = splitWords(words, flags);
  // The editor, or a script that asks for JSON, starts a debugger of its own.
  const startsDelve = !json && !process.send;
  const dlv = startsDelve ? await findDelve(process.env) : undefined;
  if (startsDelve && !dlv) throw noDelve();

  let launch: DebugLaunch | undefined;
  await inSession({ json }, async (session) => {
    const replay = await readReplay(theReplay(operands));
    const result = await prepareDebugging(replay, { ...session, ...settingsOf(flags, goTestFlags) });
    launch = result;
    const screen = screenOf();
    return {
      exitCode: 0,
      event: { type: "debugLaunch", result },
      json: () => result,
      text: () => page([paragraph(result.summary, screen, screen.paint.bold)]),
    };
  });
  if (dlv && launch) process.exitCode = (await runDelve(dlv, launch)) === 0 ? 0 : 2;
}

async function runDelve(
  dlv: string,
  { folder, program, args, cwd, env, sources, stop }: DebugLaunch,
): Promise<number | null> {
  const script = join(folder, "init");
  const paths = sources.map(
    ({ path, inBinary }) => `config substitute-path ${JSON.stringify(inBinary)} ${JSON.stringify(path)}`,
  );
  // Ctrl-C is Delve's: it pauses the test.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  try {
    await writeFile(script, [...paths, ...(stop ? ["continue"] : []), ""].join("\n"));
    const options = ["--init", script, "--wd", cwd, "--allow-non-terminal-interactive"];
    const child = spawn(dlv, ["exec", program, ...options, "--", ...args], {
      env: { ...process.env, ...env },
      stdio: "inherit",
    });
    const end = (): void => void child.kill();
    process.on("SIGTERM", end).on("SIGHUP", end);
    const [code] = await once(child, "close");
    return code;
  } finally {
    process.off("SIGINT", ignore);
    await rm(folder, { recursive: true, force: true });
  }
}
