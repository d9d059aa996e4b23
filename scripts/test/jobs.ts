// Runs the parts of the test suite side by side. Many tests wait for an editor, a server or a clock, not for a core.
import { availableParallelism } from "node:os";

export interface Outcome {
  passed: number;
  failed: { title: string; error: string }[];
}

export interface Job {
  name: string;
  /** Prints its output with `print`. */
  run(print: (text: string) => void): Promise<Outcome>;
}

/** With several jobs, each one's output is printed whole when it ends. */
export async function runJobs(jobs: Job[]): Promise<Map<Job, Outcome>> {
  const results = new Map<Job, Outcome>();
  const waiting = [...jobs];
  const work = async (): Promise<void> => {
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      const started = performance.now();
      const held: string[] = [];
      results.set(job, await job.run((text) => (jobs.length > 1 ? held.push(text) : process.stdout.write(text))));
      console.log(`${held.join("")}== ${job.name} took ${Math.round((performance.now() - started) / 1000)} s\n`);
    }
  };
  const width = Number(process.env.JOBS) || Math.min(availableParallelism() + 1, 4);
  await Promise.all(Array.from({ length: width }, work));
  return results;
}
