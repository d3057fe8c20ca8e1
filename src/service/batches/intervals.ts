/** All that an interval needs to know of some numbers. */
export interface Sample {
  count: number;
  sum: number;
  squares: number;
}

export interface Estimate {
  mean: number;
  low: number;
  high: number;
}

export const emptySample: Sample = { count: 0, sum: 0, squares: 0 };

/** The normal quantile of a 95% interval. */
const z = 1.959964;

export function withValue({ count, sum, squares }: Sample, value: number, weight = 1): Sample {
  return { count: count + weight, sum: sum + weight * value, squares: squares + weight * value * value };
}

export function sampleOf(values: readonly number[]): Sample {
  return values.reduce((sample, value) => withValue(sample, value), emptySample);
}

/** The mean of scores from 0 to 1. For scores that are all 0 or 1, this is Agresti and Coull's interval. */
export function estimateScore(scores: Sample): Estimate | undefined {
  return estimate(scores, 0, (z * z) / 2);
}

/** The mean of differences between paired scores. For scores that are all 0 or 1, this is Bonett and Price's interval. */
export function estimateDifference(differences: Sample): Estimate | undefined {
  return estimate(differences, -1, 1);
}

/**
 * A normal interval, after adding a few made-up values at both ends of the range. They keep it from shrinking to a
 * point on a small sample whose values all agree, and matter less as the sample grows.
 */
function estimate(sample: Sample, least: number, madeUp: number): Estimate | undefined {
  if (sample.count === 0) return undefined;
  const { count, sum, squares } = withValue(withValue(sample, least, madeUp), 1, madeUp);
  const centre = sum / count;
  const margin = z * Math.sqrt((squares / count - centre * centre) / count);
  const mean = sample.sum / sample.count;
  const tidy = (value: number) => Math.round(Math.min(1, Math.max(least, value)) * 1e12) / 1e12 || 0;
  return { mean: tidy(mean), low: tidy(Math.min(mean, centre - margin)), high: tidy(Math.max(mean, centre + margin)) };
}
