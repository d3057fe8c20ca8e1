import { storageUnavailable } from "../storage-unavailable.js";

/**
 * Those who wait for one of a pool's connections. The pool's own line gives each of them a fixed time, so the end of a
 * long line would fail on a healthy server. This one gives up only once the server has answered nobody for that time.
 * It is no `Gate`, which would need a signal for each query, or one signal with thousands of listeners.
 */
export class ConnectionLine {
  readonly #waiting: { resolve(): void; reject(error: unknown): void }[] = [];
  #silence: NodeJS.Timeout | undefined;

  constructor(
    private free: number,
    private readonly patienceMs: number,
  ) {}

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.free > 0) this.free -= 1;
    else await this.#wait();
    try {
      const result = await work();
      this.#silence?.refresh();
      return result;
    } finally {
      this.#passOn();
    }
  }

  #wait(): Promise<void> {
    if (this.#waiting.length === 0) this.#silence = setTimeout(() => this.#giveUp(), this.patienceMs);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #passOn(): void {
    const next = this.#waiting.shift();
    if (next) next.resolve();
    else this.free += 1;
    if (this.#waiting.length > 0) return;
    clearTimeout(this.#silence);
    this.#silence = undefined;
  }

  #giveUp(): void {
    this.#silence = undefined;
    const error = storageUnavailable("PostgreSQL does not answer");
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}
