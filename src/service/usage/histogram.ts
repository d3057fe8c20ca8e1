/** Durations, in buckets that are each 4% wider than the last, so that histograms add up and a percentile is within 2%. */
export type Histogram = [bucket: number, count: number][];

/** It is part of the stored format. */
const growth = 1.04;

export function bucketOf(ms: number): number {
  return ms < 1 ? 0 : 1 + Math.round(Math.log(ms) / Math.log(growth));
}

/** Adds to counts that are kept by bucket. */
export function addHistogram(counts: number[], histogram: Histogram, sign: 1 | -1 = 1): void {
  for (const [bucket, count] of histogram) counts[bucket] = (counts[bucket] ?? 0) + sign * count;
}

export function histogramOf(counts: number[]): Histogram {
  const histogram: Histogram = [];
  counts.forEach((count, bucket) => {
    if (count > 0) histogram.push([bucket, count]);
  });
  return histogram;
}

/** The least duration that this share of the runs did not pass. */
export function percentileOf(histogram: Histogram, share: number): number | undefined {
  let rank = Math.ceil(share * histogram.reduce((sum, [, count]) => sum + count, 0));
  for (const [bucket, count] of histogram) {
    rank -= count;
    if (rank <= 0) return bucket === 0 ? 0 : Math.round(growth ** (bucket - 1));
  }
  return undefined;
}
