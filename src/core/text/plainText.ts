// Text from a log or an issue is untrusted: these keep it text in each of the editor's surfaces.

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
