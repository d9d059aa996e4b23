import { LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { describeError, UserError } from "../core/userError";

/** Wraps a request handler so that a UserError reaches the extension in its own words. */
export function withUserErrors<Args extends unknown[], Result>(
  handler: (...args: Args) => Result | Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      throw error instanceof UserError ? new ResponseError(LSPErrorCodes.RequestFailed, describeError(error)) : error;
    }
  };
}
