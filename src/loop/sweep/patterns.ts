// `-run` and `-skip` patterns, read as Go's `testing/match.go` reads them.
import { RE2JS } from "re2js";
import { UserError } from "../../core/userError";

/** Alternatives, each with one regexp for each level of a test's name. */
export class NamePattern {
  private readonly alternatives: { source: string; regExp: RE2JS }[][];

  constructor(text: string) {
    this.alternatives = split(text).map((levels) =>
      levels.map((source) => ({ source, regExp: compile(source, text) })),
    );
  }

  /** Whether it names the test, or something above or below it. */
  touches(name: string): boolean {
    return this.restBelow(name).length > 0;
  }

  /** Whether it names the test with all of its subtests. */
  covers(name: string): boolean {
    return this.restBelow(name).some((rest) => rest.length === 0);
  }

  /** For each alternative that fits the name, its levels below that name. */
  restBelow(name: string): string[][] {
    const parts = name.split("/");
    return this.alternatives
      .filter((levels) => parts.every((part, at) => levels[at]?.regExp.matcher(part).find() ?? true))
      .map((levels) => levels.slice(parts.length).map(({ source }) => source));
  }
}

/** At each `|` and `/` outside brackets and parentheses. */
function split(text: string): string[][] {
  const alternatives: string[][] = [];
  let levels: string[] = [];
  let [from, brackets, parentheses] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === "[") brackets++;
    else if (character === "]") brackets = Math.max(0, brackets - 1);
    else if (brackets > 0) continue;
    else if (character === "(") parentheses++;
    else if (character === ")") parentheses--;
    else if (parentheses === 0 && (character === "/" || character === "|")) {
      levels.push(text.slice(from, at));
      from = at + 1;
      if (character === "/") continue;
      alternatives.push(levels);
      levels = [];
    }
  }
  return [...alternatives, [...levels, text.slice(from)]];
}

function compile(source: string, whole: string): RE2JS {
  try {
    return RE2JS.compile(source.replace(/\s/g, "_"));
  } catch (cause) {
    throw new UserError(`${whole} is no Go regexp: ${(cause as Error).message}.`, { cause });
  }
}
