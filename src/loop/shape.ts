// Checks JSON that anyone may have written. Each reader returns a fresh value that holds only what it checked.

export class ShapeError extends Error {}

export type Shape<T> = (value: unknown, path: string) => T;

function refuse(path: string, wanted: string): never {
  throw new ShapeError(`${path || "the whole"} must be ${wanted}`);
}

/** One line of text, unless `accepts` says otherwise. */
export function text(wanted = "one line of text", accepts = (value: string) => !/\p{Cc}/u.test(value)): Shape<string> {
  return (value, path) => (typeof value === "string" && accepts(value) ? value : refuse(path, wanted));
}

export const anyText = text("text", () => true);

export function number(least: number, most = Number.MAX_SAFE_INTEGER): Shape<number> {
  return (value, path) =>
    typeof value === "number" && value >= least && value <= most ? value : refuse(path, `from ${least} to ${most}`);
}

export function integer(least: number, most?: number): Shape<number> {
  return (value, path) => (Number.isInteger(value) ? number(least, most)(value, path) : refuse(path, "a whole number"));
}

export function oneOf<const T>(...choices: T[]): Shape<T> {
  return (value, path) =>
    choices.includes(value as T)
      ? (value as T)
      : refuse(path, choices.map((each) => JSON.stringify(each)).join(" or "));
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value, path) => (value === undefined ? undefined : shape(value, path));
}

/** An absent list is empty. */
export function list<T>(shape: Shape<T>, most: number): Shape<T[]> {
  return (value = [], path) =>
    Array.isArray(value) && value.length <= most
      ? value.map((item, at) => shape(item, `${path}[${at}]`))
      : refuse(path, `a list of ${most} items at most`);
}

export function record<T>(fields: { [Key in keyof Required<T>]: Shape<T[Key]> }): Shape<T> {
  return (value, path) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(path, "an object");
    const entries = Object.entries<Shape<unknown>>(fields).map(([key, shape]) => [
      key,
      shape((value as Record<string, unknown>)[key], path ? `${path}.${key}` : key),
    ]);
    return Object.fromEntries(entries.filter(([, field]) => field !== undefined)) as T;
  };
}
