/** A fault that the user can mend. It says what happened to which thing; `hint` says what to do next. */
export class UserError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.name = "UserError";
    this.hint = options.hint;
  }
}

/** Any thrown value as text for a person, with its hint. */
export function describeError(error: unknown): string {
  if (error instanceof UserError && error.hint) return `${error.message} ${error.hint}`;
  return error instanceof Error ? error.message : String(error);
}
