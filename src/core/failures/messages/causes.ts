import type { Cause } from "../../model";

/** What Kubernetes says of a write to an object that has changed since it was read. */
export const CONFLICT = "the object has been modified";

const CAUSES: (Cause & { evidence: RegExp })[] = [
  {
    id: "conflict",
    evidence: new RegExp(CONFLICT),
    advice:
      "Someone else changed the object between this code's read and its write. Patch only the fields that matter, or read it again and retry (retry.RetryOnConflict), minding that an earlier step may already have taken effect.",
  },
  {
    id: "port-in-use",
    evidence: /address already in use|Only one usage of each socket address/,
    advice:
      "Something else holds the port. Listen on port 0 and pass the open listener on, instead of a port's number.",
  },
  {
    id: "concurrent-map",
    evidence: /concurrent map (?:writes|read and map write|iteration and map write)/,
    advice: "Two goroutines used one map at once. Guard it with a mutex; a run with -race shows both places.",
  },
  {
    id: "closed-channel",
    evidence: /(?:send on|close of) closed channel/,
    advice: "A channel was closed while still in use. Let its only sender close it, or wait for all senders first.",
  },
  {
    id: "deadlock",
    evidence: /all goroutines are asleep - deadlock|deadlock: (?:all goroutines in bubble|main bubble goroutine)/,
    advice: "Every goroutine waits for another. Look for a send, a close or an unlock that one path skips.",
  },
  {
    id: "outlived-test",
    evidence: /in goroutine after \S{1,500} has completed/,
    advice: "A goroutine used its test after the test had ended. Stop it in t.Cleanup, and wait until it has returned.",
  },
  {
    id: "temp-dir-busy",
    evidence: /TempDir RemoveAll cleanup: /,
    advice:
      "Something still used the temporary folder when the test ended. Close its files and stop its writers first.",
  },
  {
    id: "wait-group",
    evidence: /sync: (?:negative WaitGroup counter|WaitGroup (?:is reused|misuse))/,
    advice: "Add and Wait ran out of order. Call Add before starting each goroutine, and Done exactly once.",
  },
  {
    id: "connection-refused",
    evidence: /connection refused|actively refused it/,
    advice:
      "Nothing was listening yet, or any more. Wait until the server accepts connections, and stop clients first.",
  },
  {
    id: "connection-reset",
    evidence: /connection reset by peer|write: broken pipe|forcibly closed by the remote host/,
    advice: "The other end closed the connection while it was in use. Check the order of shutdown, and idle timeouts.",
  },
  {
    id: "file-in-use",
    evidence: /text file busy|being used by another process/,
    advice: "The file was still open elsewhere. Close it before running, renaming or removing it.",
  },
  {
    id: "out-of-resources",
    evidence: /too many open files|no space left on device|cannot allocate memory|out of memory/,
    advice: "The machine ran out of files, disk or memory. Look for what is never closed, or run fewer tests at once.",
  },
  {
    id: "deadline",
    evidence:
      /context deadline exceeded|timed out waiting for|Condition never satisfied|^Timed out after \d|i\/o timeout|DeadlineExceeded/,
    advice:
      "A wait ran out of time. Find out whether the event came late or never: if late, wait on the event itself; if never, a longer limit will not help.",
  },
];

const MAP_ORDER: Cause = {
  id: "map-order",
  advice: "Both sides hold the same elements in another order, as ranging over a map gives. Sort before comparing.",
};

export function causeOf(text: string): Cause | undefined {
  const found = CAUSES.find(({ evidence }) => evidence.test(text));
  if (found) return { id: found.id, advice: found.advice };
  return differsOnlyInOrder(text) ? MAP_ORDER : undefined;
}

/** Two lists on a line, or on testify's two rows, one a permutation of the other. */
function differsOnlyInOrder(text: string): boolean {
  if (text.length > 4000 || !/\b(?:want|expected|got)\b/i.test(text) || /sort/i.test(text)) return false;
  const lists = [
    ...(text.split("\nDiff:", 1)[0] ?? "").matchAll(/\[\][\w.]+\{([^{}]+)\}|(?<![\w\]])\[([^[\]]+)\]/g),
  ].map((list) => (list[1] ?? list[2] ?? "").split(/[, ]+/));
  const [a, b] = lists;
  if (!a || !b || lists.length > 2) return false;
  return a.join() !== b.join() && a.toSorted().join() === b.toSorted().join();
}
