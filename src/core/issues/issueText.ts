import type { Issue } from "./model";

/** The body or one comment, and the line of `issueText` on which it starts. */
export interface IssuePart {
  text: string;
  firstLine: number;
  isComment: boolean;
}

const BETWEEN_PARTS = "\n\n---\n\n";

/** An issue as one document. Its lines are those of a local issue's file: the title first, then the body. */
export function issueText({ title, url, body, comments }: Issue): string {
  const heading = `# ${title}${url ? ` (${url})` : ""}`.replace(/\s+/g, " ");
  return `${heading}\n${[body, ...comments].map(withPlainLineEnds).join(BETWEEN_PARTS)}\n`;
}

export function partsOf({ body, comments }: Issue): IssuePart[] {
  let firstLine = 2;
  return [body, ...comments].map((raw, position) => {
    const part = { text: withPlainLineEnds(raw), firstLine, isComment: position > 0 };
    firstLine += (part.text + BETWEEN_PARTS).split("\n").length - 1;
    return part;
  });
}

function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
