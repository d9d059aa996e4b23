import { VERB } from "../values/printf";

const READ_OF_MESSAGE = 8000;

/** A message of a log, to be compared with the formats in the source. */
export class PrintedMessage {
  readonly head: string;
  /** Whether there is more to it than `head`. */
  readonly cut: boolean;
  private readonly folded: string;

  constructor(text: string) {
    this.head = text.slice(0, READ_OF_MESSAGE);
    this.cut = text.length > this.head.length;
    this.folded = fold(this.head);
  }

  /** How many characters of a format's own text it shows, in order; -1 where some are missing. */
  lengthShown(format: string): number {
    let from = 0;
    let length = 0;
    for (const piece of format.split(VERB).map(fold)) {
      const at = this.folded.indexOf(piece, from);
      if (at < 0) return this.cut && length > 0 ? length : -1;
      from = at + piece.length;
      length += piece.length;
    }
    return length;
  }

  /** How many characters a format has before its first verb; -1 where the message starts otherwise. */
  lengthOfOpening(format: string): number {
    const opening = fold(format.split(VERB, 1)[0] ?? "");
    return this.folded.startsWith(opening) ? opening.length : -1;
  }
}

/** Logs re-indent messages, and structured ones quote them. */
function fold(text: string): string {
  return text.replace(/\\[nt]|[\s\\]/g, "");
}
