// Names that package.json declares.

export const LOG_LANGUAGE = "go-test-log";
export const VIEW_SCHEME = "flakelens";

/** The commands that a hover in a log may run. */
export const HOVER_COMMANDS = [
  "flakelens.goToSource",
  "flakelens.showDiff",
  "flakelens.openIssue",
  "flakelens.revealInLog",
] as const;
