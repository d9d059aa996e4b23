export function appendTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** In a list that is in log order, the index of the first item on `logLine` or after it. */
export function firstFrom<T>(items: T[], logLine: number, lineOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lineOf(items[middle] as T) < logLine) low = middle + 1;
    else high = middle;
  }
  return low;
}
