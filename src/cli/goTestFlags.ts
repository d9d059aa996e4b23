// PowerShell takes a bare `--` for its own, so npm's shim never sees it, and it cuts an unquoted `-ginkgo.focus=x` in
// two at the dot. Every option of ours has two dashes, so a word with one dash can only begin the flags of `go test`.
import type { Command } from "commander";

const GO_TEST_FLAG = /^-(?!h$)[a-z]/;
const FLAG_PREFIX = /^-(?:ginkgo|test|testify|check)$/;

/** `argv` as it would be had the `--` arrived, for the commands whose usage names the flags of `go test`. */
export function withGoTestFlagsMarked(argv: string[], program: Command): string[] {
  const command = program.commands.find((each) => each.name() === argv[2]);
  if (!command?.usage().includes("-- GO TEST FLAGS")) return argv;
  for (let at = 3; at < argv.length && argv[at] !== "--"; at++) {
    const word = argv[at] ?? "";
    if (GO_TEST_FLAG.test(word)) return [...argv.slice(0, at), "--", ...rejoined(argv.slice(at))];
    if (command.options.some(({ long, required }) => required && long === word)) at++;
  }
  return argv;
}

function rejoined(words: string[]): string[] {
  const whole: string[] = [];
  for (const word of words) {
    const isCutOff = /^\.[a-z]/.test(word) && FLAG_PREFIX.test(whole.at(-1) ?? "");
    whole.push(isCutOff ? whole.pop() + word : word);
  }
  return whole;
}
