// The file that `go.testEnvFile` names. It is no dotenv file: the Go extension knows no comment after a value, and
// no value of several lines (golang/vscode-go, `extension/src/utils/envUtils.ts`).

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)\s*=\s*(.*)/;
const REFERENCE = /(?<!\\)\$\{([a-zA-Z]\w*)\}/g;
/** One such as `${PORT:-80}` leaves all references of its value as they are. */
const UNSUPPORTED_REFERENCE = /(?<!\\)\$\{(?:\}|(?:[a-zA-Z]\w*)?[^}\w].*\})/;

export function parseEnvFile(text: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const values: Record<string, string> = {};
  for (const line of text.split("\n")) {
    const [, name, written = ""] = ASSIGNMENT.exec(line) ?? [];
    if (!name) continue;
    const isDoubleQuoted = written.startsWith('"') && written.endsWith('"');
    const bare = (isDoubleQuoted ? written.replaceAll("\\n", "\n") : written).replace(/^['"]/, "").replace(/['"]$/, "");
    const expanded = UNSUPPORTED_REFERENCE.test(bare)
      ? bare
      : bare.replace(REFERENCE, (_, other: string) => values[other] || env[other] || "");
    values[name] = expanded.replaceAll("\\$", "$");
  }
  return values;
}
