// Text from a log or an issue is untrusted: these keep it text in the editor, a terminal, Markdown and a CI runner.

/** Controls, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
const LONGEST_INERT_LINE = 500;

/** For Markdown. All punctuation is escaped, which also stops bare addresses from becoming links. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replace(/[\r\n]+/g, " ");
}

/** A fenced block that nothing inside it can close. */
export function codeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** Inline code that nothing inside it can close. */
export function codeSpan(text: string): string {
  const shown = inertLine(text);
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const [ticks, pad] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  return shown.trim() && `${ticks}${pad}${shown}${pad}${ticks}`;
}

/** One line that a terminal only draws: controls are spelled out as Go would. */
export function printable(text: string): string {
  return text.replaceAll("\t", "  ").replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x80 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

/** A runner obeys a line that starts with `::`, even indented, and `##[…]` or `##vso[…]` anywhere. */
export function withoutRunnerCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, "$1\\::").replace(/##(?=\w{0,10}\[)/g, "## ");
}

/** One bounded line, which neither a terminal nor a CI runner obeys. */
export function inertLine(text: string): string {
  return clip(withoutRunnerCommands(printable(text.slice(0, LONGEST_INERT_LINE + 1))), LONGEST_INERT_LINE);
}

/** For code lenses and quick picks, which draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** For notifications, which make `[text](command:…)` a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** One line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  const head = text.trimStart().slice(0, limit * 8);
  return clip(head.replace(/\s+/g, " ").trimEnd(), limit);
}

export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** The address of a link that runs a command. */
export function commandUri(command: string, args: unknown[]): string {
  // VS Code decodes the query twice, which would undo the escapes of a URI among the arguments.
  const json = JSON.stringify(args).replaceAll("%", "\\u0025");
  return `command:${command}?${encodeURIComponent(json).replaceAll("(", "%28").replaceAll(")", "%29")}`;
}

/** A Markdown link that runs `flakelens.COMMAND`. */
export function commandLink(text: string, command: string, ...args: unknown[]): string {
  return `[${escapeMarkdown(text)}](${commandUri(`flakelens.${command}`, args)})`;
}
