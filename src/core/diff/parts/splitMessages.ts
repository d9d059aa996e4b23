import type { Message } from "../../model";
import { roleOf } from "../legend";

const LEADING_LABEL = /^\s*(\w{3,10}) {0,8}[:=]/;

/** The failing messages. A `got:` and a `want:` that were logged by two calls in a row become one. */
export function rejoinSplitMessages(messages: readonly Message[]): Pick<Message, "text" | "logLine" | "format">[] {
  const labelOf = (message: Message | undefined): string | undefined => {
    const text = message?.text ?? "";
    const role = roleOf(LEADING_LABEL.exec(text)?.[1] ?? "");
    const other = role === "want" ? /\b(?:got|actual|have)\b/i : /\b(?:want|expected)\b/i;
    return role && !other.test(text) ? role : undefined;
  };
  const joined: Pick<Message, "text" | "logLine" | "format">[] = [];
  for (let index = 0; index < messages.length; index++) {
    const [message, next] = [messages[index] as Message, messages[index + 1]];
    const label = labelOf(message);
    const nextLabel = label && labelOf(next);
    if (next && nextLabel && nextLabel !== label && (message.role === "failure" || next.role === "failure")) {
      joined.push({ text: `${message.text}\n${next.text}`, logLine: message.logLine });
      index++;
    } else if (message.role === "failure") joined.push(message);
  }
  return joined;
}
