import { setImmediate } from "node:timers/promises";
import type { Logger } from "pino";
import type { Backlog } from "./backlog.js";

const restMs = 1000;
/** With this many rows resting, the fault is not theirs, and trying more would only spin. */
const mostResting = 64;

/**
 * Hands the rows of a backlog to a limited number of workers. A free slot goes to the namespace that has the fewest,
 * and there to its oldest row. Slots may be held for minutes, so a namespace that has none is lent one past the limit,
 * up to twice the limit in all.
 *
 * Other replicas read the same rows, so `work` must claim its row with a conditional write.
 */
export class FairQueue {
  /** The ids that are being worked on, by namespace. */
  readonly #active = new Map<string, Set<string>>();
  /** The namespaces that have a backlog, starting with the one that has waited longest for a turn. */
  #turns = new Set<string>();
  /** The ids whose work has failed, which are passed over for a while. */
  readonly #resting = new Set<string>();
  readonly #paused: string[] = [];
  readonly #working = new Set<Promise<void>>();
  #work: ((id: string) => Promise<void>) | undefined;
  /** The look at the backlog that is under way. */
  #looking: Promise<void> | undefined;
  #mayHaveWork = false;

  constructor(
    private readonly backlog: Backlog,
    private readonly slots: number,
    private readonly log: Logger,
  ) {}

  start(work: (id: string) => Promise<void>): void {
    this.#work = work;
    this.wake();
  }

  /** Call it once a row is committed, and now and then for rows that come due or that no one told of. */
  wake(): void {
    this.#mayHaveWork = true;
    if (this.#looking || !this.#work) return;
    this.#looking = this.#look().then(() => {
      this.#looking = undefined;
      if (this.#mayHaveWork) this.wake();
    });
  }

  /** Hands out none of a namespace's rows until the task has ended. */
  async whilePaused(namespace: string, task: () => Promise<void>): Promise<void> {
    this.#paused.push(namespace);
    try {
      await task();
    } finally {
      this.#paused.splice(this.#paused.indexOf(namespace), 1);
      this.wake();
    }
  }

  /** Hands out no more. What has been handed out goes on. */
  stop(): void {
    this.#work = undefined;
  }

  /** Stops after the look that is under way, and waits for all the work. */
  async finish(): Promise<void> {
    await this.#looking;
    this.stop();
    await Promise.all(this.#working);
  }

  async #look(): Promise<void> {
    await setImmediate();
    this.#mayHaveWork = false;
    await this.#fillSlots().catch((err: unknown) => {
      this.log.debug({ err }, "The queue could not be read");
      setTimeout(() => this.wake(), restMs).unref();
    });
  }

  async #fillSlots(): Promise<void> {
    if (!this.#work) return;
    const waiting = new Set(await this.backlog.namespaces());
    const served = [...this.#turns].filter((namespace) => waiting.delete(namespace));
    this.#turns = new Set([...waiting, ...served]);

    const heads = new Map<string, string[]>();
    const hasMore = (namespace: string) => heads.get(namespace)?.length !== 0;
    for (let namespace = this.#next(hasMore); namespace !== undefined; namespace = this.#next(hasMore)) {
      const id = heads.get(namespace)?.shift();
      if (id === undefined) heads.set(namespace, await this.#headOf(namespace));
      else this.#handOut(namespace, id);
    }
  }

  /** Whose turn it is, if there is a slot for it. */
  #next(hasMore: (namespace: string) => boolean): string | undefined {
    let [next, fewest]: [string | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    for (const namespace of this.#turns) {
      const count = this.#active.get(namespace)?.size ?? 0;
      if (count < fewest && hasMore(namespace) && !this.#paused.includes(namespace))
        [next, fewest] = [namespace, count];
    }
    if (!this.#work || this.#resting.size >= mostResting) return undefined;
    return this.#working.size < this.slots * (fewest === 0 ? 2 : 1) ? next : undefined;
  }

  /** Enough ids to fill every slot, even if none of the rows that are being worked on has been claimed yet. */
  async #headOf(namespace: string): Promise<string[]> {
    const passedOver = (this.#active.get(namespace)?.size ?? 0) + this.#resting.size;
    const ids = await this.backlog.oldest(namespace, passedOver + Math.max(1, this.slots - this.#working.size));
    return ids.filter((id) => !this.#active.get(namespace)?.has(id) && !this.#resting.has(id));
  }

  #handOut(namespace: string, id: string): void {
    const active = this.#active.get(namespace) ?? new Set();
    this.#active.set(namespace, active.add(id));
    this.#turns.delete(namespace);
    this.#turns.add(namespace);
    const working = this.#workOn(id).finally(() => {
      this.#working.delete(working);
      active.delete(id);
      if (active.size === 0) this.#active.delete(namespace);
      this.wake();
    });
    this.#working.add(working);
  }

  async #workOn(id: string): Promise<void> {
    try {
      await this.#work?.(id);
    } catch (err) {
      this.log.warn({ err, id }, "Queued work failed, and will be tried again");
      this.#resting.add(id);
      setTimeout(() => {
        this.#resting.delete(id);
        this.wake();
      }, restMs).unref();
    }
  }
}
