// What the patch writer in go/instrument/patch.go takes and gives.
import { goSources } from "../goSources";
import type { Choice } from "./model";

/** The package that a patch adds at the module's root, unless plain sleeps are enough. */
export const PATCH_PACKAGE = "flakelenspatch";

export interface PatchedFile {
  /** Absolute. */
  file: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

export interface PatchRequest {
  sources: string;
  root: string;
  choices: (Pick<Choice, "kind" | "micros" | "settings"> & { points: { key: number; pass: number }[] })[];
}

/** A delay at every pass becomes a plain sleep. Anything else counts passes from the start of the process. */
export function patchRequest(choices: Choice[], moduleRoot: string): PatchRequest {
  return {
    sources: goSources,
    root: moduleRoot,
    choices: choices.map((choice) => ({
      kind: choice.kind,
      micros: choice.micros,
      settings: choice.settings,
      points: [choice, ...choice.others].map(({ site, pass }) => ({
        key: site.key,
        pass: pass === "every" ? 0 : pass,
      })),
    })),
  };
}
