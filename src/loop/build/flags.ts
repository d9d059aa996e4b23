// Sorts the flags of `go test` as it does itself (`go help test`, `go help testflag`, `go help build`).
import { UserError } from "../../core/userError";
import { parseDuration } from "../quantities";

export interface TestFlags {
  build: string[];
  binary: string[];
  /** Absent where the user has not said. */
  race?: boolean;
  run?: string;
  timeoutMillis?: number;
  /** The values of `-cpu`. */
  gomaxprocs: number[];
  overlay?: string;
  modfile?: string;
  /** Flags that the loop cannot honour. */
  dropped: string[];
}

type Use = "build" | "binary" | "own" | "dropped" | "ignored";

const FLAGS = new Map<string, { use: Use; takesValue: boolean }>();
function declare(use: Use, withValue: string, switches: string): void {
  for (const name of withValue.split(" ")) FLAGS.set(name, { use, takesValue: true });
  for (const name of switches.split(" ")) FLAGS.set(name, { use, takesValue: false });
}
declare(
  "build",
  "asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod p pgo pkgdir tags toolexec",
  "a asan buildvcs linkshared modcacherw msan trimpath",
);
declare("binary", "parallel shuffle skip", "failfast fullpath short v");
declare("own", "cpu modfile overlay run timeout", "race");
declare("ignored", "count o vet", "c json work x");
// With coverage, the compiler reads the original files and silently ignores the overlay.
declare(
  "dropped",
  "C bench benchtime blockprofile blockprofilerate covermode coverpkg coverprofile cpuprofile exec fuzz " +
    "fuzzminimizetime fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir trace",
  "artifacts benchmem cover n",
);

const FLAG = /^--?(?:test\.)?([^=]+)(?:=(.*))?$/s;

/** `goflags` is the value of GOFLAGS, which the flags given override. */
export function sortFlags(given: string[], goflags = ""): TestFlags {
  const flags: TestFlags = { build: [], binary: [], gomaxprocs: [], dropped: [] };
  const inherited = (goflags.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^(['"])(.*)\1$/s, "$2"));
  // GOFLAGS may hold flags of other go commands.
  const words = [...inherited.filter((word) => FLAGS.has(FLAG.exec(word)?.[1] ?? "")), ...given];

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name = "", attached] = FLAG.exec(word) ?? [];
    if (name === "args") {
      flags.binary.push(...words.splice(0));
      continue;
    }
    const known = FLAGS.get(name);
    if (!known) {
      flags.binary.push(word);
      continue;
    }
    const value = attached ?? (known.takesValue ? words.shift() : undefined);
    if (known.takesValue && value === undefined) throw new UserError(`The go test flag -${name} needs a value.`);
    const suffix = value === undefined ? "" : `=${value}`;
    if (known.use === "build") flags.build.push(`-${name}${suffix}`);
    if (known.use === "binary") flags.binary.push(`-test.${name}${suffix}`);
    if (known.use === "dropped") flags.dropped.push(`-${name}`);
    if (known.use === "own") takeOver(flags, name, value ?? "true");
  }
  return flags;
}

function takeOver(flags: TestFlags, name: string, value: string): void {
  if (name === "race") flags.race = !/^(0|f|false)$/i.test(value);
  if (name === "run" || name === "overlay" || name === "modfile") flags[name] = value;
  if (name === "modfile") flags.build.push(`-modfile=${value}`);
  if (name === "timeout") flags.timeoutMillis = timeoutOf(value);
  if (name === "cpu") {
    if (!/^[1-9]\d*(, ?[1-9]\d*)*$/.test(value)) throw new UserError(`-cpu=${value} is no list of positive numbers.`);
    flags.gomaxprocs = value.split(",").map(Number);
  }
}

/** As for `go test`, 0 is no limit. */
function timeoutOf(text: string): number | undefined {
  const millis = text === "0" ? 0 : parseDuration(text);
  if (millis === undefined) throw new UserError(`-timeout=${text} is no duration, such as 30s.`);
  return millis || undefined;
}

/**
 * The flags for `go test -c`: the user's, with ours for the linker. Only the last `-ldflags` that matches a package
 * counts, so ours go into each of theirs too.
 */
export function compileFlags(build: string[], linkerFlags: string[], debug: boolean): string[] {
  // A debugger needs true paths and DWARF. Otherwise linking is faster without DWARF.
  const ours = [...linkerFlags, ...(debug ? [] : ["-w"])].join(" ");
  const theirs = build
    .filter((flag) => !(debug && /^-(?:trimpath|gcflags)\b/.test(flag)))
    .map((flag) => {
      const [, start, value = ""] = /^(-ldflags=(?:[^-\s][^=]*=)?)(.*)$/s.exec(flag) ?? [];
      if (!start) return flag;
      return start + `${ours} ${debug ? value.replace(/(?<=^|\s)-[sw](?=\s|$)/g, "") : value}`.trim();
    });
  // The standard library stays optimised, which spares compiling all of it again.
  return [`-ldflags=${ours}`, ...theirs, ...(debug ? ["-gcflags=all=-N -l", "-gcflags=std="] : [])];
}
