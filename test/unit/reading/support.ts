import { readdirSync, readFileSync } from "node:fs";
import { analyse } from "../../../src/core/failures/reader";
import { fixturePath } from "../../support/files";

export const fixture = (name: string) => readFileSync(fixturePath("reading", `${name}.log`), "utf8");

export const fixtureNames = readdirSync(fixturePath("reading"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".log"))
  .map((file) => file.slice(0, -4).replaceAll("\\", "/"));

/** Each failure as `kind test file:line`, with `-` for what is absent. */
export const found = (log: string) =>
  analyse(log).failures.map(({ kind, test, location }) => {
    const place = location ? `${location.file.split("/").pop()}:${location.line}` : "-";
    return `${kind} ${test ?? "-"} ${place}`;
  });

export const lines = (...parts: string[]) => `${parts.join("\n")}\n`;
