import type { Logger } from "pino";
import type { Database } from "../database.js";
import type { Queue } from "../queue.js";

const restMs = 1000;
/** With this many runs resting, the fault is not theirs, and trying more would only spin. */
const mostResting = 64;

/** The `runs` table is the queue. Only the ids at its head are ever in memory. */
export class TableQueue implements Queue {
  readonly #executing = new Set<string>();
  /** Executing runs that have been queued anew, as when an approval is answered at once. */
  readonly #addedAgain = new Set<string>();
  /** Runs whose execution has ended since the last look. One that is still queued could not be claimed. */
  readonly #ended = new Set<string>();
  /** Runs that could not be claimed, which are passed over for a while. */
  readonly #resting = new Set<string>();
  #execute: ((runId: string) => Promise<void>) | undefined;
  #awake = false;
  #rest: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly concurrency: number,
    private readonly log: Logger,
  ) {}

  async add(runId: string): Promise<void> {
    if (this.#executing.has(runId)) this.#addedAgain.add(runId);
    this.#ended.delete(runId);
    this.#resting.delete(runId);
    this.#wake();
  }

  async start(execute: (runId: string) => Promise<void>): Promise<void> {
    this.#execute = execute;
    this.#wake();
  }

  async stop(): Promise<void> {
    this.#execute = undefined;
    clearTimeout(this.#rest);
  }

  close(): Promise<void> {
    return this.stop();
  }

  #hasRoom(): boolean {
    return this.#executing.size < this.concurrency && this.#resting.size < mostResting;
  }

  #wake(): void {
    if (this.#awake || !this.#execute || !this.#hasRoom()) return;
    this.#awake = true;
    setImmediate(() => {
      this.#awake = false;
      this.#pump().catch((error) => {
        this.log.warn({ err: error }, "The queue could not be read");
        this.#wakeAfterRest();
      });
    });
  }

  #wakeAfterRest(): void {
    this.#rest ??= setTimeout(() => {
      this.#rest = undefined;
      this.#resting.clear();
      this.#wake();
    }, restMs).unref();
  }

  async #pump(): Promise<void> {
    if (!this.#execute) return;
    // Enough rows to fill every place, even if all that are executing, ended or resting still say `queued`.
    const rows = await this.database.all<{ id: string }>(
      "select id from runs where status = 'queued' order by id limit ?",
      [this.concurrency + this.#ended.size + this.#resting.size],
    );
    for (const { id } of rows) {
      if (this.#ended.has(id)) this.#resting.add(id);
      else if (this.#hasRoom() && !this.#executing.has(id) && !this.#resting.has(id)) void this.#handOut(id);
    }
    this.#ended.clear();
    if (this.#resting.size > 0) this.#wakeAfterRest();
  }

  async #handOut(runId: string): Promise<void> {
    this.#executing.add(runId);
    try {
      await this.#execute?.(runId);
    } catch (error) {
      this.log.warn({ err: error, run_id: runId }, "A queued run could not be executed");
    }
    this.#executing.delete(runId);
    if (!this.#addedAgain.delete(runId)) this.#ended.add(runId);
    this.#wake();
  }
}
