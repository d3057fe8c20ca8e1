/** The items that could never start if each waited for its `firsts`: those in a circle, and those behind one. */
export function neverReady<Item>(items: readonly Item[], firsts: (item: Item) => Iterable<Item> | undefined): Item[] {
  const waits = new Map(items.map((item) => [item, new Set(firsts(item))]));
  const waiters = new Map(items.map((item): [Item, Item[]] => [item, []]));
  for (const [item, awaited] of waits) for (const first of awaited) waiters.get(first)?.push(item);

  // A set is iterated to its end, however it grows meanwhile.
  const ready = new Set(items.filter((item) => waits.get(item)?.size === 0));
  for (const item of ready) {
    for (const waiter of waiters.get(item) ?? []) {
      waits.get(waiter)?.delete(item);
      if (waits.get(waiter)?.size === 0) ready.add(waiter);
    }
  }
  return items.filter((item) => !ready.has(item));
}
