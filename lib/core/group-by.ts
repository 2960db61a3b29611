/** `Map.groupBy`, which Node 20 lacks. Groups and their members keep their order. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/** The distinct items that come at least `least` times, the commonest first. */
export function byFrequency<Item>(items: Item[], least = 1): Item[] {
  const groups = [...groupBy(items, (item) => item)].filter(([, alike]) => alike.length >= least);
  return groups.sort((a, b) => b[1].length - a[1].length).map(([item]) => item);
}
