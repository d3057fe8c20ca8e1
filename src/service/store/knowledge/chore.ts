const mostDoublings = 6;

/** Work in the background that is done one pass at a time, however often it is asked for. */
export class Chore {
  readonly #stop = new AbortController();
  #working: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isWanted = false;
  #failures = 0;

  constructor(
    private readonly pass: (signal: AbortSignal) => Promise<void>,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Resolves after a pass that began after this call. It never rejects. */
  run(): Promise<void> {
    this.#isWanted = true;
    this.#working ??= this.#workWhileWanted();
    return this.#working;
  }

  /** Runs it now, and again after each pause. A failure that lasts doubles the pause, up to a limit. */
  async repeat(pauseMs: number): Promise<void> {
    await this.run();
    if (this.signal.aborted) return;
    this.#timer = setTimeout(
      () => this.repeat(pauseMs),
      pauseMs * 2 ** Math.min(this.#failures, mostDoublings),
    ).unref();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    clearTimeout(this.#timer);
    await this.#working;
  }

  async #workWhileWanted(): Promise<void> {
    do {
      this.#isWanted = false;
      try {
        await (this.signal.aborted || this.pass(this.signal));
        this.#failures = 0;
      } catch (error) {
        this.#failures += 1;
        if (!this.signal.aborted) this.onFailure(error);
      }
    } while (this.#isWanted);
    this.#working = undefined;
  }
}
