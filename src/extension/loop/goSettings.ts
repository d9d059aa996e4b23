// The Go extension's settings, with the meaning that golang/vscode-go gives them in `extension/src/testUtils.ts`.
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { UserError } from "../../core/userError";
import { decodeText } from "../../io/files";
import { isFile } from "../../io/workspace/files";
import { defaultLibraries } from "../../io/workspace/libraries";
import { parseEnvFile } from "./envFile";

export interface GoSetup {
  /** The absolute path of `go`. */
  go: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  /** The part of it that the test settings give. */
  testEnv: Record<string, string>;
  testFlags: string[];
}

/** `setting` reads one of the section `go`; `folder` is what `${workspaceFolder}` stands for. */
export async function goSetup(
  setting: (name: string) => unknown,
  folder: string,
  base = process.env,
  platform = process.platform,
): Promise<GoSetup> {
  const expand = (text: string): string =>
    text
      .replace(/\$\{workspace(?:Folder|Root)\}/g, () => folder)
      .replace(/\$\{workspaceFolderBasename\}/g, () => basename(folder))
      .replace(/\$\{env:(\w+)\}/g, (_, name: string) => base[name] ?? "")
      .replace(/^~(?=[\\/]|$)/, () => homedir());
  const text = (name: string): string | undefined => {
    const value = setting(name);
    return typeof value === "string" ? expand(value) : undefined;
  };
  const list = (name: string): string[] | undefined => {
    const value = setting(name);
    return Array.isArray(value) ? value.map((each) => expand(String(each))) : undefined;
  };
  const table = (values: unknown): Record<string, string> =>
    Object.fromEntries(
      Object.entries(typeof values === "object" ? (values ?? {}) : {})
        .filter(([, value]) => value !== null)
        .map(([name, value]) => [name, expand(String(value))]),
    );

  const programIn: ProgramFinder = async (folders, name) => {
    const file = platform === "win32" && !/\.exe$/i.test(name) ? `${name}.exe` : name;
    for (const each of folders) if (await isFile(join(each, file))) return join(each, file);
    return undefined;
  };

  // Like a missing env file, a go.goroot that an upgrade left behind is ignored there.
  const namedRoot = text("goroot");
  const goroot = namedRoot && (await programIn([join(namedRoot, "bin")], "go")) ? namedRoot : undefined;
  const tools = { ...base, ...(goroot ? { GOROOT: goroot } : {}), ...table(setting("toolsEnvVars")) };
  const envFile = text("testEnvFile");
  const envText = envFile ? await readFile(resolve(folder, envFile)).then(decodeText, () => "") : "";
  const fromFile = table(parseEnvFile(envText, tools));
  const testEnv = { ...fromFile, ...table(setting("testEnvVars")) };
  const env = { ...tools, ...testEnv };

  const flags = list("testFlags") ?? list("buildFlags") ?? [];
  const tags = text("testTags") ?? text("buildTags");
  const needsTags = tags && !flags.some((flag) => /^--?tags(?:=|$)/.test(flag));
  const go = await findGo(table(setting("alternateTools")).go, goroot, env, folder, programIn);
  return { go, env, testEnv, testFlags: [...(needsTags ? [`-tags=${tags}`] : []), ...flags] };
}

type ProgramFinder = (folders: string[], name: string) => Promise<string | undefined>;

async function findGo(
  alternate: string | undefined,
  goroot: string | undefined,
  env: NodeJS.ProcessEnv,
  folder: string,
  programIn: ProgramFinder,
): Promise<string> {
  // An empty or relative entry would run whatever the workspace calls `go`.
  const onPath = (env.PATH ?? env.Path ?? "").split(delimiter).filter((entry) => isAbsolute(entry));
  if (alternate) {
    const path = resolve(folder, alternate);
    const isName = basename(alternate) === alternate;
    const found = await (isName
      ? programIn([...onPath, join(homedir(), "go", "bin")], alternate)
      : programIn([dirname(path)], basename(path)));
    if (found) return found;
    throw new UserError(`The setting go.alternateTools names ${alternate} as go, and there is no such program.`);
  }
  const found = await programIn(
    goroot ? [join(goroot, "bin")] : [...onPath, join(defaultLibraries(env).goroot ?? "", "bin")],
    "go",
  );
  if (found) return found;
  throw new UserError("The go command is not on the editor's PATH, so tests cannot be built.", {
    hint: "Install Go, or set go.goroot to where it is.",
  });
}
