// A package with a failed test exits with 1 whatever else went wrong, so only its output can show a further cause.
import type { OtherExit } from "../../model";
import { looksLogged, readWarning } from "../formats/loggers";
import type { Scene } from "../scan/process";

const MOST_LINES = 200;
const LINE_LENGTH = 300;
const ROUTINE = /^(?:coverage: .*|exit status 1|```|)$/;
const COMPLAINS = /\b(?:fail|err|fatal|panic|leak|cannot|unable|could not|timed out|left)/i;

/** Signs that a process with a failed test did not end as the testing package ends it. */
export function otherExitsIn({ record, ending, running, journal }: Scene): OtherExit[] {
  if (ending.outcome !== "failed" || record.verdict !== "FAIL" || record.verdictLine === undefined) return [];
  const test = running.at(-1)?.name;
  if (test) return [{ package: ending.package, test }];
  return [...journal.after(record.verdictLine, MOST_LINES), ...(record.exit ? [record.exit] : [])]
    .map(({ text }) => text.trim().slice(0, LINE_LENGTH))
    .filter((text) => !ROUTINE.test(text) && !isChatter(text))
    .map((printed) => ({ package: ending.package, printed }));
}

function isChatter(text: string): boolean {
  return looksLogged(text) && !COMPLAINS.test(text) && readWarning(text)?.level !== "fatal";
}
