import assert from "node:assert/strict";
import type { Site } from "../../../../src/loop/model";
import { anchorOf, findSite } from "../../../../src/loop/replay/anchor";

/** One site before each line of the functions, which are given as `name: statement; statement`. */
function program(functions: string[], file = "/m/a.go") {
  const lines: string[] = [];
  const sites: Site[] = [];
  for (const text of functions) {
    const [func, body] = text.split(": ") as [string, string];
    lines.push(`func ${func}() {`);
    for (const statement of body.split("; ")) {
      const ordinal = sites.filter((site) => site.func === func && site.statement === statement).length;
      const line = lines.push(statement);
      sites.push({
        id: sites.length,
        file,
        package: "m",
        line,
        offset: 0,
        position: "before",
        func,
        statement,
        ordinal,
        operation: "call",
      });
    }
    lines.push("}");
  }
  return { sites, linesOf: () => lines };
}

describe("an anchor", () => {
  const before = program(["run: mu.Lock(); read(); mu.Lock(); q.items <- item.Name; write()"]);
  const [secondLock, send] = [before.sites[2]!, before.sites[3]!];
  const cases = [
    {
      edit: "lines added above",
      site: send,
      now: ["other: x()", "run: y(); q.items <- item.Name"],
      line: 6,
      exact: true,
    },
    {
      edit: "a move to another file",
      site: send,
      now: ["run: q.items <- item.Name"],
      file: "/m/b.go",
      line: 2,
      exact: true,
    },
    {
      edit: "an equal statement added above",
      site: secondLock,
      now: ["run: mu.Lock(); x(); mu.Lock(); read(); mu.Lock(); q.items <- item.Name"],
      line: 6,
      exact: true,
    },
    {
      edit: "new lines around both equal statements",
      site: secondLock,
      now: ["run: a(); mu.Lock(); b(); mu.Lock(); c()"],
      line: 5,
      exact: true,
    },
    { edit: "a renamed function", site: send, now: ["serve: q.items <- item.Name"], line: 2, exact: false },
    {
      edit: "a renamed function and variable",
      site: send,
      now: ["serve: x(); q.items <- job.Name"],
      line: 3,
      exact: false,
    },
    { edit: "a removed statement", site: send, now: ["run: write()", "other: q.items <- item.Name"] },
    { edit: "two equally likely heirs", site: send, now: ["a: q.items <- item.Name", "b: q.items <- item.Name"] },
    { edit: "a call of another method", site: secondLock, now: ["run: mu.Unlock()"] },
  ];
  for (const { edit, site, now, file, line, exact } of cases) {
    it(`${line ? "survives" : "is gone after"} ${edit}`, () => {
      const after = program(now, file);
      const found = findSite(anchorOf(site, "/m", before.linesOf), after.sites, after.linesOf);
      assert.deepEqual([found?.site.line, found?.exact], [line, exact]);
    });
  }
});
