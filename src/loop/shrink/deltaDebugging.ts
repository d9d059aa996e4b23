/** Delta debugging: a part of `items`, never empty, from which no single item can go while `suffices` stays true. */
export async function minimise<T>(items: T[], suffices: (part: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = items;
  for (let size = Math.ceil(kept.length / 2); kept.length > 1; size = Math.ceil(size / 2)) {
    for (let start = 0; start < kept.length && size < kept.length; ) {
      const rest = [...kept.slice(0, start), ...kept.slice(start + size)];
      if (await suffices(rest)) kept = rest;
      else start += size;
    }
    if (size === 1) break;
  }
  return kept;
}
