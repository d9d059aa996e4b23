// A path as a log of any machine prints it. It is only ever compared, or joined below a known folder.
import { STANDARD_ROOTS } from "../../core/failures/stacks/frames";

export interface PrintedPath {
  name: string;
  /** Its folders, outermost first, with no drive, `.` or `..`, and no module version. */
  folders: string[];
  /** Whether it starts at a root, and so shows every folder that the file was in. */
  absolute: boolean;
  /** The package that it must belong to: it lies in `vendor/`, or in a module with a version. */
  dependency?: string;
  /** Bazel's name for its repository, and its folders in there, all joined by `_`. */
  inBazelRepository?: string;
  /** Its place below the module cache. */
  inModuleCache?: string[];
  /** Its place below `GOROOT/src`. */
  inGoroot?: string[];
}

const SOURCE_FILE = /\.(?:go|s|c|h|ya?ml|txtar|txt)$/;
const VERSION = /@v\d[\w.+!-]*$/;
/**
 * `/usr/local/go`, `Program Files/Go`, `/usr/lib/go-1.22`, `installs/go/1.22.1`, `hostedtoolcache/go/1.22.1/x64`,
 * a downloaded toolchain, Bazel's SDK.
 */
const GOROOT_END =
  /(?:^|\/)(?:\$?GOROOT|go|golang|go-?\d[\w.-]*|go\/\d[\w.-]*(?:\/\w+)?|libexec|toolchain@[^/]+|[^/]*go_sdk[^/]*)$/i;
/** `com_github_a_b`, behind `gazelle++go_deps+` where Bazel's modules are used. */
const BAZEL_REPOSITORY = /(?:^|[~+])((?:com|org|net|io|in|dev|tools)_\w+)$/;
const LONGEST_PATH = 4096;

export function isSourceFile(name: string): boolean {
  return SOURCE_FILE.test(name);
}

/** Undefined for what names no source file. `funcPackage` is that of the function, where the path is a frame's. */
export function readPrintedPath(path: string, funcPackage?: string): PrintedPath | undefined {
  if (path.length > LONGEST_PATH || /[\0-\x1f]/.test(path)) return undefined;
  const parts: string[] = [];
  for (const part of path.replace(/^[A-Za-z]:/, "").split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  const name = parts.pop();
  if (!name || !isSourceFile(name) || name.includes(":")) return undefined;

  const absolute = /^(?:[A-Za-z]:)?[\\/]/.test(path);
  const source = parts.findIndex(
    (part, at) =>
      part === "src" &&
      STANDARD_ROOTS.has(parts[at + 1] ?? "") &&
      // Go can be installed anywhere.
      (GOROOT_END.test(parts.slice(0, at).join("/")) || parts.slice(at + 1).join("/") === funcPackage),
  );
  if (source >= 0) return { name, folders: parts, absolute, inGoroot: [...parts.slice(source + 1), name] };

  const versioned = parts.findIndex((part) => VERSION.test(part));
  if (versioned >= 0) {
    const afterCache = parts.lastIndexOf("mod", versioned) + 1;
    const host = parts.findIndex((part, at) => at >= afterCache && /^[\w-]+\.[\w.-]+/.test(part));
    const cached = parts.slice(absolute ? Math.max(host, 0) : 0);
    const folders = cached.map((part) =>
      part.replace(VERSION, "").replace(/!([a-z])/g, (_, c: string) => c.toUpperCase()),
    );
    // -trimpath prints capitals, which the cache stores as `!` and the small letter, up to the version.
    const moduleLength = cached.length - (parts.length - versioned) + 1;
    const escaped = cached.map((part, at) =>
      at < moduleLength ? part.replace(/[A-Z]/g, (c) => `!${c.toLowerCase()}`) : part,
    );
    return { name, folders, absolute: false, dependency: folders.join("/"), inModuleCache: [...escaped, name] };
  }

  const external = parts.lastIndexOf("external");
  const repository = external < 0 ? undefined : BAZEL_REPOSITORY.exec(parts[external + 1] ?? "")?.[1];
  if (repository) {
    const inBazelRepository = [repository, ...parts.slice(external + 2)].join("_").replace(/\W/g, "_").toLowerCase();
    return { name, folders: parts, absolute, inBazelRepository };
  }

  const vendor = parts.lastIndexOf("vendor");
  const dependency = vendor >= 0 && parts[vendor + 1]?.includes(".") ? parts.slice(vendor + 1).join("/") : undefined;
  return { name, folders: parts, absolute, dependency };
}

/** How many elements two paths share at their ends. */
export function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && count < b.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}
