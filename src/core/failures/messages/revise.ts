// Chooses a failure's message again, once the source has told more about its test's messages.
import type { Failure, Message } from "../../model";
import { completed } from "../settle/findings";
import { isLeakReport, reasonOf } from "./assertions";
import { Reading, readingOf } from "./likelihood";
import { markFailures } from "./ranking";

/** Undefined where the test failed for another reason, and none of its own messages is a failure. */
export function revised(failure: Failure, told: Message[], wasDismissed: boolean): Failure | undefined {
  const messages = told.map((message) => ({ ...message }));
  if (failure.kind !== "assertion") return { ...failure, messages };

  const isAssertion = ({ role, text }: Message): boolean => role === "failure" && !isLeakReport(text);
  let chosen = messages.find((message) => message.known && isAssertion(message));
  if (chosen) {
    // A guess was needed only to explain the failure, which a fact now does.
    for (const message of messages) if (!message.known && readingOf(message) < Reading.Clear) message.role = "context";
  } else if (!wasDismissed) {
    chosen =
      messages.find(isAssertion) ?? markFailures(messages, failure.hasOtherCause ? { least: Reading.Likely } : {})[0];
  }
  if (!chosen && (wasDismissed || failure.hasOtherCause)) return undefined;
  // Only logs in a test that failed: it called `t.Fail`, or the source is of another commit. Neither explains it.
  if (!chosen) return { ...failure, guessed: true };
  return completed({ ...failure, ...reasonOf(chosen), messages, guessed: chosen.known ? undefined : true });
}
