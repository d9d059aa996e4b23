import assert from "node:assert/strict";
import { A, failA, found, lines } from "./support";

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
  ["*the volume was not detached", "the node's status was not updated"],
  ["*failed to get the pod: not found", "got 0 pods, want 1"],
  ["dial failed: connection refused", "connected", "*got 0 pods, want 1"],
  ["cannot reach the leader", "*timed out waiting for a leader"],
  ["*the condition failed to hold within 45s: not replicated yet", "-- end of the log --"],
  ["the lease has not moved yet", "*read: connection reset"],
  ["*attempt 3: no leader", "-- end of the log --"],
  ["want 3", "*read: connection reset"],
  ["*replica 2 stayed behind", "server logs:\n        expected a header, got nothing"],
  ["scaling the pool", "*update: the object has been modified; please apply your changes and try again"],
  ["*the job did not end successfully", "Removing the job"],
  ['Running "an unexpected key is refused"', "*Put returned nil"],
  ["(dbg) exit status 80: unexpected error", "*failed to start the node"],
];

describe("the failing line", () => {
  for (const messages of rankings) {
    const failing = messages.findIndex((text) => text.startsWith("*"));
    it(`is "${messages[failing].slice(1)}"`, () => {
      const log = lines(failA[0], ...messages.map((text, n) => `    a_test.go:${n + 1}: ${text.replace(/^\*/, "")}`));
      assert.deepEqual(found(log), [`assertion TestA a_test.go:${failing + 1}`]);
    });
  }

  it("is a poll's timeout, not its repeated complaint", () => {
    const poll = "    a_test.go:2: got 1 replicas, want 2";
    assert.deepEqual(found(lines(failA[0], poll, poll, "    a_test.go:3: timed out waiting for the condition")), [A]);
  });
});
