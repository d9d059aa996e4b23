// Replaces a log's guesses by what the workspace's source says. It only reads files, and runs nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { revised } from "../../core/failures/messages/revise";
import { callerOf, messagesWithFacts } from "../../core/gocode/facts";
import type { Analysis, Failure } from "../../core/model";
import { GoFiles } from "./goWorkspace";
import { SourceLocator } from "./locator";
import { Modules } from "./modules";

/** Does not notice edits: make a new one for each reading of a log, or of many. */
export class SourceFacts {
  private files: Promise<GoFiles | undefined> | undefined;

  constructor(private readonly roots: string[]) {}

  async addTo(analysis: Analysis, signal?: AbortSignal): Promise<Analysis> {
    const failures = await this.addToFailures(analysis.failures, signal);
    const dismissed: Failure[] = [];
    for (const failure of analysis.dismissed ?? []) {
      signal?.throwIfAborted();
      const told = await this.told(failure);
      const promoted = told && revised(failure, told.messages, true);
      if (promoted) failures.push(promoted);
      else if (!told || told.messages.some(({ known }) => !known)) dismissed.push(told ?? failure);
    }
    failures.sort((a, b) => a.logLine - b.logLine);
    return { ...analysis, failures, dismissed: dismissed.length > 0 ? dismissed : undefined };
  }

  async addToFailures(failures: Failure[], signal?: AbortSignal): Promise<Failure[]> {
    const results: Failure[] = [];
    for (const failure of failures) {
      signal?.throwIfAborted();
      (await this.files)?.trim();
      const told = await this.told(failure);
      const result = told ? revised(failure, told.messages, false) : failure;
      if (result) results.push(await this.withPackage(await this.withCaller(result)));
    }
    return results;
  }

  /** Undefined where the source adds nothing. */
  private async told(failure: Failure): Promise<Failure | undefined> {
    const isOpen = !failure.framework && failure.messages.some(({ known, location }) => !known && location);
    const files = isOpen ? await this.workspace() : undefined;
    const messages = files && (await messagesWithFacts(failure, files));
    return messages?.some(({ known }) => known === "source") ? { ...failure, messages } : undefined;
  }

  private async withCaller(failure: Failure): Promise<Failure> {
    const isKnown = failure.messages.some(({ known, text }) => known === "source" && text === failure.message);
    const files = isKnown && failure.kind === "assertion" && !failure.callers ? await this.workspace() : undefined;
    const caller = files && (await callerOf(failure, files));
    return caller ? { ...failure, callers: [caller] } : failure;
  }

  /** An excerpt or a Ginkgo report names no package, and the command that reproduces it needs one. */
  private async withPackage(failure: Failure): Promise<Failure> {
    const { location } = failure;
    const files = !failure.package && location?.file.endsWith("_test.go") ? await this.workspace() : undefined;
    const importPath = location && (await files?.packageAt(location, failure));
    return importPath ? { ...failure, package: importPath } : failure;
  }

  private workspace(): Promise<GoFiles | undefined> {
    this.files ??= openWorkspace(this.roots);
    return this.files;
  }
}

/** Only a module or a repository is searched: a terminal may stand in a home folder, or at the root of the disk. */
async function openWorkspace(roots: string[]): Promise<GoFiles | undefined> {
  const modules = new Modules();
  const projects: string[] = [];
  for (const root of roots) {
    const module = await modules.of(root);
    if (module) projects.push(module.directory);
    else if (existsSync(join(root, ".git")) || existsSync(join(root, "go.work"))) projects.push(root);
  }
  return projects.length > 0 ? new GoFiles(new SourceLocator(projects)) : undefined;
}
