import assert from "node:assert/strict";
import { analyse } from "../../../../src/core/failures/reader";
import { check, failA, klog, lines, stack } from "./support";

const error = klog("E", "a.go:1", "lost");

describe("a log with", () => {
  check([
    [
      "CockroachDB's form of glog",
      ["E250102 15:04:05.000001 77 kv/store.go:12 ⋮ [n1,s1] 9  lost the lease"],
      ["log-error - store.go:12"],
    ],
    [
      "klog's repeats of one line",
      [klog("E", "a.go:1", "one"), klog("W", "a.go:2", "two"), klog("E", "a.go:1", "three")],
      ["log-error - a.go:1"],
    ],
    [
      "klog as JSON",
      [
        '{"ts":1.5,"caller":"x/a.go:1","msg":"Failed","err":"no"}',
        '{"ts":1.6,"caller":"x/a.go:2","msg":"Synced","v":0}',
      ],
      ["log-error - a.go:1"],
    ],
    ["klog beside a test result", [klog("E", "a.go:1", "one"), "ok  \tp\t0.1s"], []],

    ["klog beside a test binary's PASS", [error, "PASS"], []],
    ["klog behind grep's file name", [`node.log:${error}`], ["log-error - a.go:1"]],
    ["glog before its flags were parsed", [`ERROR: logging before flag.Parse: ${error}`], ["log-error - a.go:1"]],
    ["an info line that quotes an error", [klog("I", "b.go:1", `stderr: ${error}`)], []],
    [
      "a value that quotes a panic",
      [klog("E", "a.go:1", '"Failed" output=<'), "\tpanic: boom", `\t${failA[0]}`, ' > pod="a"'],
      ["log-error - a.go:1"],
    ],
    [
      "goleak's report as a value",
      [
        "PASS",
        klog("E", "a.go:1", '"Check" err=<'),
        "\tfound unexpected goroutines:",
        ...stack.slice(1).map((line) => `\t${line}`),
        "\t]",
        " >",
        "FAIL\tp\t0.1s",
      ],
      ["leak - a.go:5"],
    ],
  ]);

  it("dumps of one object around an error, and of another", () => {
    const dump = (name: string, version: number) =>
      klog("I", "a.go:1", `Syncing {Name:${name} ResourceVersion:${version}}`);
    const { failures } = analyse(
      lines(dump("web", 1), dump("db", 7), klog("E", "a.go:2", 'cannot update "web"'), dump("db", 8), dump("web", 2)),
    );
    assert.deepEqual(
      failures[0].dumps!.map(({ a, b }) => [a.logLine, b.logLine]),
      [[1, 5]],
    );
  });
});
