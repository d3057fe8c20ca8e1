export const seed = Number(process.env.FAULT_SEED ?? 1);
export const isShort = process.env.FAULT_FORM === "short";

/** How often each fault strikes in the full form. In the short one it is once. */
export const plans = {
  SQLite: { "kill -9": 8, SIGTERM: 2, "full disk": 2 },
  PostgreSQL: { "kill -9": 4, SIGTERM: 2, "full disk": 2, "frozen replica": 2, "PostgreSQL restarted": 2 },
};

/** Gives whole numbers below a bound, the same ones for the same seed. */
export function seeded() {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** The names of a plan's faults, each as often as it strikes, in a seeded order. */
export function strikesOf(plan, below) {
  return Object.entries(plan)
    .flatMap(([name, times]) => Array.from({ length: isShort ? 1 : times }, () => ({ name, place: below(1e6) })))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);
}
