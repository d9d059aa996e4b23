const LOG_EXTENSION = /(?:\.(?:log|out|output|txt|stdout|stderr|err)(?:\.\d+)?|^[^.]+)$/i;
const WRITTEN_BY_HAND = /^(?:readme|notes?|todo|changelog|changes|history|contributing|license|news|faq)\b/i;

/** Whether a plain-text file is worth sniffing. Notes quote logs, and so does a Go project's own test data. */
export function mayBeLog(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return LOG_EXTENSION.test(name) && !WRITTEN_BY_HAND.test(name) && !path.includes("/testdata/");
}
