// Where a log's line is in a file as it is now. No vscode, so that unit tests can edit the text.
import type { Clue } from "../../core/gocode/clue";
import { type Fit, fitLine } from "../../core/gocode/fit";
import type { GoFile } from "../../core/gocode/goFile";
import { followLine, mapLineFromCommit } from "../../io/ci/commitLines";
import { type GoParser, loadGoParser } from "../../io/workspace/parseGo";

export interface Placed {
  line: number;
  /**
   * - `firm`: the line is the one that the log means.
   * - `moved`: the log's line does not fit, and the statement is on this one.
   * - `edited`: this was the line, and it has been edited or removed.
   * - `changed`: the log's line does not fit, and it is not clear which one does.
   */
  state: "firm" | "moved" | "edited" | "changed";
}

const STATES = { fits: "firm", moved: "moved", changed: "changed" } as const;
let lastParsed: GoFile | undefined;

/** A place in one version of a file, which it follows into later ones. */
export class Placement {
  private last: { text: string; placed: Placed };

  private constructor(
    private readonly parse: GoParser,
    private readonly clue: Clue,
    private baseline: string,
    private first: Placed,
  ) {
    this.last = { text: baseline, placed: first };
  }

  /** With `commit`, git is run. */
  static async of(path: string, text: string, clue: Clue, commit?: string): Promise<Placement> {
    const parse = await loadGoParser();
    const mapped = commit ? await mapLineFromCommit({ path, line: clue.line, commit, text }) : undefined;
    if (mapped && !mapped.changed && fitText(parse, text, { ...clue, line: mapped.line }).verdict === "fits") {
      return new Placement(parse, clue, text, { line: mapped.line, state: "firm" });
    }
    // A pull request's job runs on a merge commit, whose lines may not be those of the commit that it names.
    const found = fitText(parse, text, clue);
    const isEdited = mapped?.changed && !(found.verdict === "fits" && found.certain) && found.verdict !== "moved";
    const placed: Placed = isEdited
      ? { line: mapped.line, state: "edited" }
      : { line: found.line, state: STATES[found.verdict] };
    return new Placement(parse, clue, text, placed);
  }

  in(text: string): Placed {
    if (text !== this.last.text) this.last = { text, placed: this.follow(text) };
    return this.last.placed;
  }

  private follow(text: string): Placed {
    const followed = followLine(this.baseline, text, this.first.line);
    if (this.first.state === "firm" && followed)
      return { line: followed.line, state: followed.changed ? "edited" : "firm" };

    // Checking out the log's commit makes its line fit again.
    const found = fitText(this.parse, text, this.clue);
    if (found.verdict === "fits" && found.certain && this.clue.func === undefined) {
      this.baseline = text;
      this.first = { line: found.line, state: "firm" };
      return this.first;
    }
    if (!followed) return { line: found.line, state: found.verdict === "moved" ? "moved" : "changed" };
    return {
      line: followed.line,
      state: followed.changed && this.first.state === "moved" ? "edited" : this.first.state,
    };
  }
}

function fitText(parse: GoParser, text: string, clue: Clue): Fit {
  if (lastParsed?.text !== text) lastParsed = parse(text);
  return fitLine(lastParsed, clue);
}
