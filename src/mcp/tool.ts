import type { z } from "zod";
import type { Secrets } from "../core/secrets/mask";

/** What the person who started the server chose. No call can change it. */
export interface Setup {
  /** Tests run only in this folder and below it. */
  root: string;
  cliPath: string;
  go?: string;
}

/** One call of a tool. */
export interface Call extends Setup {
  /** Aborts when the agent cancels, when time is up, and when the connection ends. */
  signal: AbortSignal;
  /** Says what is going on now. */
  progress(doing: string): void;
  /** Hides what it has learnt in the answer, and in every later one. */
  secrets: Secrets;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Shape;
  /** Such calls wait for each other: two searches at once would slow and disturb both. */
  runsTests: boolean;
  /** The answer must be plain data. Its `next` tells the agent what to do with it. */
  answer(input: z.infer<z.ZodObject<Shape>>, call: Call): Promise<{ next: string } & Record<string, unknown>>;
}

export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool as unknown as Tool;
}
