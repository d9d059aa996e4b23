import assert from "node:assert/strict";
import { setImmediate as turn } from "node:timers/promises";
import { type Claim, Queue } from "../../../../src/loop/exec/queue";

/** Enters the claims, then ends all that run, round after round. Gives who ran together. */
async function rounds(workers: number, claims: Record<string, Partial<Claim>>): Promise<string> {
  const queue = new Queue(workers);
  let running: { name: string; leave(): void }[] = [];
  for (const [name, claim] of Object.entries(claims)) {
    queue.enter({ weight: 1, group: name[0], ...claim }).then((leave) => running.push({ name, leave: leave! }));
  }
  const seen: string[] = [];
  for (await turn(); running.length > 0; await turn()) {
    const round = running;
    running = [];
    seen.push(round.map(({ name }) => name).join("+"));
    for (const { leave } of round) leave();
  }
  return seen.join(" ");
}

describe("the pool's queue", () => {
  const third = { weight: 1 / 3 };
  const cases: [string, number, Record<string, Partial<Claim>>, string][] = [
    ["fills the workers in order", 2, { a1: {}, a2: {}, a3: {} }, "a1+a2 a3"],
    ["fits light claims on one worker", 1, { a1: third, a2: third, a3: third, a4: third, a5: third }, "a1+a2+a3+a4 a5"],
    ["keeps no core idle for a claim that mostly sleeps", 2, { a1: third, b1: {}, c1: {}, d1: {} }, "a1+b1+c1 d1"],
    [
      "bounds how many sleep at once, and lets a busy claim pass them",
      2,
      { ...Object.fromEntries([..."abcdefghijklm"].map((name) => [name, { weight: 0.01 }])), z: {} },
      "a+b+c+d+e+f+g+h+i+j+k+l+z m",
    ],
    ["runs a claim that is heavier than the pool", 1, { a1: { weight: 4 }, a2: {} }, "a1 a2"],
    ["lets nothing pass or join a claim on all", 3, { a1: {}, b1: { exclusive: "all" }, c1: {} }, "a1 b1 c1"],
    [
      "lets only other groups pass a claim on its group",
      3,
      { a1: {}, a2: { exclusive: "group" }, a3: {}, b1: {} },
      "a1+b1 a2 a3",
    ],
  ];
  for (const [behaviour, workers, claims, expected] of cases) {
    it(behaviour, async () => assert.equal(await rounds(workers, claims), expected));
  }

  it("admits those behind a claim that gives up", async () => {
    const queue = new Queue(2);
    const cancel = new AbortController();
    await queue.enter({ weight: 1 });
    const alone = queue.enter({ weight: 1, exclusive: "all" }, cancel.signal);
    const behind = queue.enter({ weight: 1 });
    cancel.abort();
    assert.deepEqual([await alone, typeof (await behind)], [undefined, "function"]);
  });
});
