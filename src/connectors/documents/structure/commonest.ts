/** The value that occurs most, or that has the most weight. The larger one wins a tie. */
export function commonest(numbers: number[], weights?: number[]): number {
  const counts = new Map<number, number>();
  for (const [index, number] of numbers.entries())
    counts.set(number, (counts.get(number) ?? 0) + (weights?.[index] ?? 1));
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a)[0]?.[0] ?? 0;
}
