/** One line of Prometheus's text. */
export interface Sample {
  metricName?: string;
  labels: Record<string, string | number>;
  value: number;
}

interface Series {
  sum: number;
  /** How many amounts fell in each bucket. */
  counts: number[];
  /** The series whose labels go on from this one's, by the next label's value. */
  longer: Map<string, Series>;
}

/**
 * A counter or, given buckets, a histogram. prom-client's own check and hash the labels at each amount, which costs a
 * run a twentieth of its time, so it only writes these out.
 */
export class Metric<const Names extends readonly string[]> {
  private readonly root = this.newSeries();

  constructor(
    readonly name: string,
    readonly help: string,
    private readonly labelNames: Names,
    private readonly buckets?: number[],
  ) {}

  get type(): string {
    return this.buckets ? "histogram" : "counter";
  }

  add(labels: { [Index in keyof Names]: string }, amount = 1): void {
    let series = this.root;
    for (const value of labels) {
      let next = series.longer.get(value);
      if (!next) {
        next = this.newSeries();
        series.longer.set(value, next);
      }
      series = next;
    }
    series.sum += amount;
    const bucket = this.buckets?.findIndex((most) => amount <= most);
    if (bucket !== undefined) series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
  }

  samples(series = this.root, labels: Sample["labels"] = {}): Sample[] {
    const label = this.labelNames[Object.keys(labels).length];
    if (label !== undefined)
      return [...series.longer].flatMap(([value, next]) => this.samples(next, { ...labels, [label]: value }));
    if (!this.buckets) return [{ labels, value: series.sum }];
    let count = 0;
    const inBuckets = this.buckets.map((most, bucket) => {
      count += series.counts[bucket] ?? 0;
      const le = Number.isFinite(most) ? most : "+Inf";
      return { metricName: `${this.name}_bucket`, labels: { le, ...labels }, value: count };
    });
    return [
      ...inBuckets,
      { metricName: `${this.name}_sum`, labels, value: series.sum },
      { metricName: `${this.name}_count`, labels, value: count },
    ];
  }

  private newSeries(): Series {
    return { sum: 0, counts: [], longer: new Map() };
  }
}
