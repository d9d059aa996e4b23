import assert from "node:assert/strict";
import { A, check, failA, found, lines } from "./support";

// The failing message has a star.
const rankings = [
  ["Warning: wrong count. Expected: <1> Actual: <0>. Will retry.", "*Expected the volume to be detached"],
  ["*Size() = 2, want 3", "Name() = a, want b", "stopping the server"],
  ["failed to reach the leader, retrying", "*no leader after 5s"],
  ["using seed 42", "*slot 7 was handed out to two callers", "cleaning up"],
  ["got expected error: closed", "*read 3 bytes after Close"],
  ["*creating the pod: quota exceeded", "failed to clean up the namespace"],
  ["2024-01-02T10:00:00.000Z\tERROR\tdial failed", "*the queue is empty", "2024-01-02T10:00:01.000Z\tERROR\tclosed"],
  ["Waiting for the pod to fail...", "limit is 10", "*context canceled"],
  ["checking that an unexpected key is refused", "*Put returned nil"],
  ["dial failed: connection refused", "connected", "*got 0 pods, want 1"],
  ["cannot reach the leader", "*timed out waiting for a leader"],
  ["*the condition failed to hold within 45s: not replicated yet", "-- end of the log --"],
  ["the lease has not moved yet", "*read: connection reset"],
  ["*attempt 3: no leader", "-- end of the log --"],
  ["*replica 2 stayed behind", "server logs:\n        expected a header, got nothing"],
  ["scaling the pool", "*update: the object has been modified; please apply your changes and try again"],
  ["*the job did not end successfully", "Removing the job"],
  ['Running "an unexpected key is refused"', "*Put returned nil"],
  ["(dbg) exit status 80: unexpected error", "*failed to start the node"],
  ["*the reply came from the old shard", "cache stats: hits=2 errors=0"],
  ["*the slowest call was over budget", "summary: 36 ok, 0 failed"],
  ["*the token is still valid", "final size: 1"],
  ["*assertion failed:\n        Command: pool free", "assertion failed: error is not nil: exit status 1"],
  ["*exit status 1", "stderr: error: unknown flag"],
  ["*both sessions hold the lock", "To reproduce, run with SEED=7"],
  ["*Close: file already closed", "cleanup: removing the socket"],
  ["*the condition is False", "Test failed, collecting diagnostics"],
  ["*failed to read: permission denied", "verifying the writes", "a write went through"],
  ["the second batch is on its way", "*events came in reverse"],
  ["got an error (this is expected): not found", "*Delete returned early"],
  ["*the counter is 7993", "retries: 12, conflicts: 7"],
  ["*reading the reply: i/o timeout", "the proxy is idle"],
  ["unable to find a GPU; some checks will be skipped", "*the claim should be bound"],
  ["*item 3 began before item 2 finished", "depth: 3"],
];

describe("the failing line", () => {
  for (const messages of rankings) {
    const failing = messages.findIndex((text) => text.startsWith("*"));
    it(`is "${messages[failing].slice(1)}"`, () => {
      const log = lines(failA[0], ...messages.map((text, n) => `    a_test.go:${n + 1}: ${text.replace(/^\*/, "")}`));
      assert.deepEqual(found(log), [`assertion TestA a_test.go:${failing + 1}`]);
    });
  }

  const aftermaths = [
    ["two leaders in term 4", "node 1 was a leader in term 4"],
    ["the pool did not become ready", "failed to delete the namespace"],
  ];
  for (const [own, ...later] of aftermaths) {
    it(`is the test's last word, not a helper's "${later.at(-1)}"`, () => {
      const helpers = later.map((text, n) => `    harness.go:${n + 10}: ${text}`);
      assert.deepEqual(found(lines(failA[0], `    a_test.go:3: ${own}`, ...helpers)), [A]);
    });
  }

  it("is the test's last word, not an error that a helper noted before it", () => {
    const log = lines(
      failA[0],
      "    server.go:9: write failed: broken pipe",
      "    a_test.go:3: the stream ended early",
    );
    assert.deepEqual(found(log), [A]);
  });

  it("is a helper's trouble after the test's plain words", () => {
    const log = lines(failA[0], "    a_test.go:3: the leader is node 2", "    harness.go:9: cannot reach node 2");
    assert.deepEqual(found(log), ["assertion TestA harness.go:9"]);
  });

  it("is a poll's timeout, not its repeated complaint", () => {
    const poll = "    a_test.go:2: got 1 replicas, want 2";
    assert.deepEqual(found(lines(failA[0], poll, poll, "    a_test.go:3: timed out waiting for the condition")), [A]);
  });
});

describe("the parent of a failed subtest", () => {
  const child = ["    --- FAIL: TestA/b (0.00s)", "        a_test.go:3: lost"];
  const B = "assertion TestA/b a_test.go:3";
  check([
    [
      "does not fail by its set-up or its postscript",
      [failA[0], "    a_test.go:1: cluster not found", ...child, "    a_test.go:9: Test failed, keeping the cluster"],
      [B],
    ],
    ["does not fail by a helper's remark", [failA[0], ...child, "    server.go:9: accept error: closed"], [B]],
    [
      "fails by trouble of its own afterwards",
      [failA[0], ...child, "    a_test.go:9: the file is missing"],
      [B, "assertion TestA a_test.go:9"],
    ],
  ]);
});
