// The failures that several topics share.
import { cmpDiff, fails, type Report, race } from "../../logs";

/** The behaviour, the log, the tracker (numbered from 1), and the first issue named: `same 2`, `related 1` or `new`. */
export type Case = [string, string, Report[], string];

export const LEASE = "worker 3 kept its lease on shelf-x7k2p for 1.2s after the drain";
export const lease = fails("TestDrain", LEASE);
export const leaseAgain = fails("TestDrain", "worker 12 kept its lease on shelf-bcdfg for 850ms after the drain", {
  at: "store_test.go:71",
});
export const POLL = "timed out waiting for the condition";
export const DEADLINE = "Received unexpected error:\ncontext deadline exceeded";
export const PORT = "starting the fake scanner gateway: listen tcp 127.0.0.1:41234: bind: address already in use";
export const inHarness = (test: string, message = PORT) => fails(test, message, { at: "harness.go:64" });
export const notEqual = (want: number, got: number) => `Not equal: \nexpected: ${want}\nactual  : ${got}`;
export const inDrain = (message: string, at = "store_test.go:40") => fails("TestDrain", message, { at });
export const closed = { state: "closed", closedAt: "2025-05-03T10:00:00Z" } as const;
export const ready = (want: number) => inDrain(cmpDiff(`- \tReady: ${want},`, "+ \tReady: 0,", '  \tPhase: "Open",'));
export const putGet = race("TestDrain", ["(*Shelf).put", "TestDrain"], ["(*Shelf).get", "(*Meter).run.func1"]);
