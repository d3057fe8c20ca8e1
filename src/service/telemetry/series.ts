/** One line of a scrape. */
export interface Sample {
  metricName: string;
  labels: Record<string, string>;
  value: number;
}

export interface Family {
  name: string;
  help: string;
  type: "counter" | "gauge" | "histogram";
  values: Sample[];
}

/** A metric's series by their labels' values. They are plain numbers, so that counting needs no library loaded. */
abstract class Metric<Labels extends string[]> {
  private readonly series = new Map<string, { labels: Record<string, string>; numbers: number[] }>();
  protected abstract readonly type: Family["type"];
  protected abstract readonly width: number;

  constructor(
    protected readonly name: string,
    private readonly help: string,
    private readonly labelNames: Labels,
  ) {}

  /** Given a namespace, it leaves out the series of all others. */
  family(namespace: string | undefined): Family {
    const values = [...this.series.values()]
      .filter(({ labels }) => namespace === undefined || (labels.namespace ?? namespace) === namespace)
      .flatMap(({ labels, numbers }) => this.samples(labels, numbers));
    return { name: this.name, help: this.help, type: this.type, values };
  }

  protected addAt(values: Labels, index: number, amount: number): void {
    const key = values.join("\n");
    let series = this.series.get(key);
    if (!series) {
      const labels = Object.fromEntries(this.labelNames.map((name, position) => [name, values[position] ?? ""]));
      series = { labels, numbers: new Array(this.width).fill(0) };
      this.series.set(key, series);
    }
    series.numbers[index] = (series.numbers[index] ?? 0) + amount;
  }

  protected abstract samples(labels: Record<string, string>, numbers: number[]): Sample[];
}

export class Counter<Labels extends string[]> extends Metric<Labels> {
  protected readonly type = "counter";
  protected readonly width = 1;

  /** An amount that is unknown, or that would turn the counter back, is not counted. */
  add(values: Labels, amount: number | undefined): void {
    if (amount !== undefined && amount >= 0) this.addAt(values, 0, amount);
  }

  protected samples(labels: Record<string, string>, [value = 0]: number[]): Sample[] {
    return [{ metricName: this.name, labels, value }];
  }
}

const boundsInSeconds = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600, Number.POSITIVE_INFINITY];

/** A histogram of times. A series holds a count for each bucket, and then the sum. */
export class Durations<Labels extends string[]> extends Metric<Labels> {
  protected readonly type = "histogram";
  protected readonly width = boundsInSeconds.length + 1;

  observe(values: Labels, ms: number): void {
    const seconds = Math.max(0, ms) / 1000;
    const bucket = boundsInSeconds.findIndex((bound) => seconds <= bound);
    this.addAt(values, bucket, 1);
    this.addAt(values, boundsInSeconds.length, seconds);
  }

  protected samples(labels: Record<string, string>, numbers: number[]): Sample[] {
    let count = 0;
    const buckets = boundsInSeconds.map((bound, index) => {
      count += numbers[index] ?? 0;
      const le = Number.isFinite(bound) ? String(bound) : "+Inf";
      return { metricName: `${this.name}_bucket`, labels: { ...labels, le }, value: count };
    });
    return [
      ...buckets,
      { metricName: `${this.name}_sum`, labels, value: numbers.at(-1) ?? 0 },
      { metricName: `${this.name}_count`, labels, value: count },
    ];
  }
}

export function gauge(name: string, help: string, value: number | undefined): Family {
  return { name, help, type: "gauge", values: value === undefined ? [] : [{ metricName: name, labels: {}, value }] };
}
