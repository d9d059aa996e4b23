import { looksLogged, readWarning } from "../failures/formats/loggers";
import type { Failure, Message } from "../model";
import { failureOfMessage } from "./signature";

/** `logger.go:146: 2026-01-02T… INFO …`: what zaptest, grpctest and their like pass on with `t.Log`. */
const LOGGER_FILE = /log(?:ger|ging)?\w*(?<!_test)\.go$/;

export interface Suspect {
  failure: Failure;
  /** It reads like a `t.Log`, but nothing shows that it is one. */
  isDoubt: boolean;
  /** It is the message that the test's failure was made from. */
  isOwn: boolean;
}

/** Each of a test's messages that did fail it or may have, as a failure of its own. */
export function suspectsIn(failure: Failure): Suspect[] {
  return failure.messages
    .filter((message) => message.role === "failure" || !(failure.framework || isOnlyLogged(message)))
    .map((message) => ({
      failure: failureOfMessage(failure, message),
      isDoubt: message.role !== "failure",
      isOwn: isOwn(message, failure),
    }));
}

function isOwn({ logLine, text, location }: Message, failure: Failure): boolean {
  return logLine === failure.logLine || (text === failure.message && location?.line === failure.location?.line);
}

function isOnlyLogged({ known, text, location }: Message): boolean {
  if (known) return true;
  const isRelayed = LOGGER_FILE.test(location?.file ?? "") && looksLogged(text);
  return isRelayed && (readWarning(text)?.level ?? "warning") === "warning";
}
