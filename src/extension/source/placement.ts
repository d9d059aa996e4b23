// Where a log's line is in a file as it is now. No vscode, so that unit tests can edit the text.
import type { Clue } from "../../core/gocode/clue";
import { isConfirmed } from "../../core/gocode/confirm";
import { linkForClue } from "../../core/gocode/facts";
import { fitLine } from "../../core/gocode/fit";
import type { GoFile } from "../../core/gocode/goFile";
import { followLine, mapLineFromCommit } from "../../io/ci/commitLines";
import type { GoFiles } from "../../io/workspace/goWorkspace";

export interface Placed {
  line: number;
  /**
   * - `firm`: there is evidence that this is the line that the log means.
   * - `likely`: the line fits, but so might a neighbour if the file has shifted.
   * - `moved`: the log's line does not fit, and the statement is on this one.
   * - `edited`: this was the line, and it has been edited or removed.
   * - `changed`: the log's line does not fit, and it is not clear which one does.
   */
  state: "firm" | "likely" | "moved" | "edited" | "changed";
}

/** A place that a log names, with all that bears on where it is now. */
export interface Sought {
  path: string;
  clue: Clue;
  witnesses?: Clue[];
  /** The commit that the log's job ran on. With it, git is run. */
  commit?: string;
  /** The tests ran on this very file, and it has not been saved since. */
  unchanged?: boolean;
}

/** A place in one version of a file, which it follows into later ones. */
export class Placement {
  private last: { text: string; placed: Placed };

  private constructor(
    private readonly sought: Sought,
    private readonly files: GoFiles,
    private baseline: string,
    private first: Placed,
  ) {
    this.last = { text: baseline, placed: first };
  }

  static async of(sought: Sought, text: string, files: GoFiles): Promise<Placement> {
    const { path, clue, commit, unchanged } = sought;
    const at = (placed: Placed): Placement => new Placement(sought, files, text, placed);
    if (unchanged) return at({ line: clue.line, state: "firm" });
    const mapped = commit ? await mapLineFromCommit({ path, line: clue.line, commit, text }) : undefined;
    const atCommit =
      mapped && !mapped.changed && (await find({ path, clue: { ...clue, line: mapped.line } }, text, files));
    if (atCommit && fits(atCommit)) return at({ line: atCommit.line, state: "firm" });
    // A pull request's job runs on a merge commit, whose lines may not be those of the commit that it names.
    const found = await find(sought, text, files);
    const isEdited = mapped?.changed && found.state !== "firm" && found.state !== "moved";
    return at(isEdited ? { line: mapped.line, state: "edited" } : found);
  }

  async in(text: string): Promise<Placed> {
    if (text === this.last.text) return this.last.placed;
    const placed = await this.follow(text);
    this.last = { text, placed };
    return placed;
  }

  private async follow(text: string): Promise<Placed> {
    const { line, state } = this.first;
    const followed = followLine(this.baseline, text, line);
    if (followed && fits(this.first)) return { line: followed.line, state: followed.changed ? "edited" : state };

    // Checking out the log's commit makes its line fit again.
    const found = await find(this.sought, text, this.files);
    if (found.state === "firm") {
      [this.baseline, this.first] = [text, found];
      return found;
    }
    if (!followed) return { line: found.line, state: found.state === "moved" ? "moved" : "changed" };
    return { line: followed.line, state: followed.changed && state === "moved" ? "edited" : state };
  }
}

export function fits({ state }: Placed): boolean {
  return state === "firm" || state === "likely";
}

async function find({ path, clue, witnesses }: Sought, text: string, files: GoFiles): Promise<Placed> {
  // A script's or a playbook's line can only be taken as it is.
  if (!path.endsWith(".go")) return { line: clue.line, state: "likely" };
  files.trim();
  const file = (await files.at(path, text)) as GoFile;
  await linkForClue(file, clue, files);
  const { verdict, line } = fitLine(file, clue);
  return { line, state: verdict !== "fits" ? verdict : isConfirmed(file, clue, witnesses) ? "firm" : "likely" };
}
