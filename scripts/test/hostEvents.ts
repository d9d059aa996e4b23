// The extension host has no terminal, so its tests report through a file of JSON lines.
import { existsSync, readFileSync } from "node:fs";

export type HostEvent =
  { type: "pass"; title: string } | { type: "fail"; title: string; error: string } | { type: "end" };

export function readHostEvents(file: string): HostEvent[] {
  const wholeLines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return wholeLines.map((line) => JSON.parse(line));
}
