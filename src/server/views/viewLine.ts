/** One line of a read-only view. */
export interface ViewLine {
  /** Holds no line end. */
  text: string;
  /** The line of the log that this one shows. */
  logLine?: number;
  /** The index of the failure that it is part of. */
  failure?: number;
  /** The columns that lead to `logLine` in the log as saved. */
  jump?: { start: number; end: number };
}

export const remark = (text: string): ViewLine => ({ text: `# ${text.replace(/[\r\n]+/g, " ")}` });
