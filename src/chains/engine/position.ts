/** Where in the journal a step's effects go. Keys are stored, so their form is a stored format. */
export interface Position {
  /** Unique in the run, and the same at each execution of it. */
  readonly key: string;
  /** Numbers the effects under `key`. Concurrent work has keys of its own, so it never shares one. */
  readonly effects: { count: number };
  /** The key without tries, rounds of planning and actions: what a retry has in common with the try before. */
  readonly stepKey: string;
  /** What a planner asked of the tools that this is inside. Calls with one step key and one action key are tries of one call. */
  readonly actionKey: string;
}

export function rootPosition(): Position {
  return { key: "", effects: { count: 0 }, stepKey: "", actionKey: "" };
}

export function childPosition({ key, stepKey, actionKey }: Position, id: string | number): Position {
  return { key: `${key}/${id}`, effects: { count: 0 }, stepKey: `${stepKey}/${id}`, actionKey };
}

export function repeatedPosition({ key, stepKey, actionKey }: Position, id: string | number): Position {
  return { key: `${key}/#${id}`, effects: { count: 0 }, stepKey, actionKey };
}

export function nextEffectKey({ key, effects }: Position): string {
  return `${key}/@${effects.count++}`;
}
