/** The items in groups, for work that is best done a few hundred at a time. A group ends early once it weighs enough. */
export async function* inGroups<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  most: number,
  heavy: { weight: number; of(item: Item): number },
): AsyncGenerator<Item[]> {
  let group: Item[] = [];
  let weight = 0;
  for await (const item of items) {
    weight += heavy.of(item);
    if (group.push(item) < most && weight < heavy.weight) continue;
    yield group;
    [group, weight] = [[], 0];
  }
  if (group.length > 0) yield group;
}
