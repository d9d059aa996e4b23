// What people state, as opposed to what they ask, guess or deny.

const DOUBT = /\?\s*$|\b(?:not|isn't|no|unlike|maybe|perhaps|possibl[ey]|might|could|guess|wonder)\b/i;
/** A sentence that sets this issue apart from another failure must not count as a report of that failure. */
const CONTRAST =
  /\b(?:not the same|unlike|different from|not to be confused|not (?:the|that) |unrelated to|as opposed to)/i;

export function statementsIn(text: string): string[] {
  return text.split(/\n|(?<=[.!?;]) /).filter((sentence) => !DOUBT.test(sentence));
}

export function withoutContrasts(text: string): string {
  if (!CONTRAST.test(text)) return text;
  return text
    .split(/(?<=[.;]) /)
    .map((sentence) => sentence.slice(0, CONTRAST.exec(sentence)?.index))
    .join(" ");
}
