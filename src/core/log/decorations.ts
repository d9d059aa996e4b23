// What terminals and web pages put inside a line.
import { MISREAD_SIGNS, withoutMisreadUtf8 } from "./codePages";

// Buildkite's time stamps, Jenkins' console notes, OSC titles and links, CSI sequences, character sets, the rest.
const ESCAPES =
  /\x1b?_bk;t=\d{10,16}\x07?|\x1b\[8mha:[\w+/=]{0,4000}|\x1b\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\x1b{1,2}\[[\d;:?]{0,60}[@-~]|\x1b[()][A-Z\d]|[\x1b\0\ufeff]/g;
// A copy through a browser or XML loses the ESC, or leaves a stand-in for it.
const ORPHANED_COLOURS =
  /(?:[\ufffd␛←]|\^\[|\\x1b|\\u001b|\\033|#x1B)?\[(?:[0-4]|2[24]|[349]\d|[34]8;5;\d{1,3}|0?[0-4];[349]\d|[349]\d;[0-4])m(?!\])/g;
// Copying from the Actions page or Prow's turns digits into links to lines of the log, and mail turns import paths into links.
const LINKS = /\[([^\s[\]]{1,300})\]\(https?:\/\/([^\s()]{1,400})\)/g;

// A web page may turn every space into a no-break one. Beside ordinary ones, or in a diff, they are the program's own.
const ONLY_NO_BREAK_SPACES = /^ *(?![-+]\xa0|\xa0+\t)[^ \t]+ *$/;
// Tabs may survive that. A diff's row has them too, so the line must be unlike one: go-cmp's start with two columns.
const NO_BREAK_SPACES_AND_TABS = /^(?![-+\xa0]\xa0\t(?!\S+\xa0\+0x))[^ ]+ *$/;

// A search is fastest where its first character is rare.
const SIGNS = ["\x1b", "\0", "\ufeff", "\xa0", "\x16", "\x0e", "\x0f", "(http", ";t=", "[0m", ...MISREAD_SIGNS];

/** Removes colours, other escape sequences and injected links. */
export class Decorations {
  sawColour = false;
  private sawOrphanedColour = false;

  /** False only where `remove` would change nothing and the text holds none of Go's framing bytes. */
  mayBeIn(text: string): boolean {
    return this.sawOrphanedColour || SIGNS.some((sign) => text.includes(sign));
  }

  remove(text: string): string {
    let clean = text.replace(ESCAPES, "");
    if (clean.length !== text.length && text.includes("\x1b[")) this.sawColour = true;
    if (MISREAD_SIGNS.some((sign) => clean.includes(sign))) clean = withoutMisreadUtf8(clean);
    if (clean.includes("\xa0") && (ONLY_NO_BREAK_SPACES.test(clean) || NO_BREAK_SPACES_AND_TABS.test(clean)))
      clean = clean.replaceAll("\xa0", " ");
    // `[1m` may be a duration, so it only counts as a colour once a reset has been seen.
    if (!this.sawOrphanedColour && clean.includes("[0m")) this.sawOrphanedColour = /\[0m(?![\]\ds])/.test(clean);
    if (this.sawOrphanedColour) clean = clean.replace(ORPHANED_COLOURS, "");
    return clean.includes("](http") ? clean.replace(LINKS, withoutInsertedLink) : clean;
  }
}

function withoutInsertedLink(link: string, text: string, target: string): string {
  return /#(?:step:\d+:\d+|\d+:[\w.-]*log\.txt(?:%3A\d+|:\d+)?)$/.test(target) ||
    target.replace(/\/$/, "") === text.replace(/^https?:\/\/|\/$/g, "")
    ? text
    : link;
}
