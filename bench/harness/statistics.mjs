export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

export const median = (values) => percentile(values, 0.5);

/** Round by round, so that a slow spell of the machine falls on both sides. */
export const ratios = (values, bases) => values.map((value, round) => value / bases[round]);

/** Three significant digits, or the whole number. */
export const rounded = (value) => (Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const inMiB = (bytes) => bytes / 2 ** 20;
