// `npm run bench [-- NAME…]`. Each benchmark prints a table. FLAKELENS_BENCH_QUICK=1 makes them small.
import { execFileSync } from "node:child_process";
import { cpus, totalmem } from "node:os";
import { mustRun, runScript } from "../scripts/project";
import { UserError } from "../src/core/userError";
import * as diff from "./diff";
import * as editor from "./editor";
import * as loop from "./loop";
import * as many from "./many";
import * as match from "./match";
import * as page from "./page";
import * as read from "./read";
import * as source from "./source";
import * as sweep from "./sweep";
import * as timeline from "./timeline";

const BENCHMARKS: Record<string, { run(): Promise<void> }> = {
  read,
  diff,
  match,
  many,
  source,
  page,
  timeline,
  editor,
  loop,
  sweep,
};

runScript(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
  const unknown = names.find((name) => !(name in BENCHMARKS));
  if (unknown)
    throw new UserError(`There is no benchmark ${unknown}.`, { hint: `Try: ${Object.keys(BENCHMARKS).join(", ")}.` });
  mustRun(process.execPath, ["scripts/build.mjs"]);

  const go = execFileSync("go", ["env", "GOVERSION"], { encoding: "utf8" }).trim();
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}, ${go}`);
  for (const name of names) {
    console.log(`\n## ${name}\n`);
    await BENCHMARKS[name]?.run();
  }
});
