import assert from "node:assert/strict";
import { Triage } from "../../../src/core/triage/triage";
import { LogFinder } from "../../../src/io/many/findLogs";
import { readEach } from "../../../src/io/many/readEach";
import { scratch } from "../../support/files";
import { fails } from "../core/issues/logs";

const said = (worker: number) => `worker ${worker} kept its lease`;
const log = (worker: number) => `${fails("TestDrain", said(worker))}\nFAIL\n`;
const junit = (test: string, worker?: number) =>
  `<testsuites><testsuite name="example.com/depot/store">\n<testcase name="${test}">${
    worker ? `<failure>\n    store_test.go:40: ${said(worker)}\n</failure>` : ""
  }</testcase>\n</testsuite></testsuites>\n`;

async function stripsOf(files: Record<string, string>) {
  const finder = new LogFinder({ directory: scratch(files) });
  await finder.add(".");
  const triage = new Triage();
  for await (const { log, analysis } of readEach(finder.found().logs, { onPass: triage.onPass })) {
    triage.add(log, analysis);
  }
  return triage.rank().rows.map(({ tests, occurrences, strip }) => `${tests} ${occurrences.length} ${strip}`);
}

describe("a job's log and its JUnit files", () => {
  const layouts: [string, Record<string, string>, string[]][] = [
    [
      "count once as Prow keeps them",
      {
        "1/artifacts/junit_1.xml": junit("TestDrain", 3),
        "1/artifacts/junit_2.xml": junit("TestFill"),
        "1/build-log.txt": log(3),
        "2/artifacts/junit_1.xml": junit("TestDrain", 3),
        "2/build-log.txt": log(3),
      },
      ["TestDrain 2 FF"],
    ],
    [
      "count once side by side in one folder",
      {
        "junit-1.xml": junit("TestDrain", 3),
        "junit-2.xml": junit("TestDrain", 4),
        "run-1.log": log(3),
        "run-2.log": log(4),
      },
      ["TestDrain 2 FF"],
    ],
    [
      "count twice where they show two runs",
      { "mon.log": log(3), "tue.xml": junit("TestDrain", 4) },
      ["TestDrain 2 FF"],
    ],
    ["keep a green report of another run", { "mon.log": log(3), "tue.xml": junit("TestDrain") }, ["TestDrain 1 FP"]],
    [
      "keep a failure that only the report has",
      { "test.log": log(3), "test.xml": junit("TestFill", 3).replace("kept its lease", "fell") },
      ["TestFill 1 -F", "TestDrain 1 F-"],
    ],
  ];
  for (const [behaviour, files, strips] of layouts) {
    it(behaviour, async () => assert.deepEqual(await stripsOf(files), strips));
  }
});
