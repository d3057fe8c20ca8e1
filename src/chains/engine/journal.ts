import { deepestJson, jsonSize } from "../../base/bounded/json-size.js";
import { ChainyardError } from "../../base/errors.js";
import { afterRestart, type Entry, isServiceFault, mayHaveArrived } from "./entry.js";

export interface JournalStore {
  /** Whether the run goes on after a crash, and so needs each effect on disk before it acts on it. */
  readonly durable: boolean;
  /** Resolves once these entries, and all that were given before them, are on disk. */
  save(entries: Entry[]): Promise<void>;
}

/** All that happened in a run which is not a pure function of its inputs. Running again over it resumes the run. */
export class Journal {
  private readonly byKey = new Map<string, Entry>();
  private unsaved: Entry[] = [];
  private room: number;

  constructor(
    earlier: Entry[],
    private readonly store: JournalStore,
    private readonly mostBytes: number,
  ) {
    this.room = mostBytes;
    for (const entry of earlier.map(afterRestart)) {
      if (isServiceFault(entry.error) && !mayHaveArrived(entry)) continue;
      this.byKey.set(entry.key, entry);
      this.room -= jsonSize(entry, { characters: this.room, depth: deepestJson });
    }
  }

  get isDurable(): boolean {
    return this.store.durable;
  }

  get entries(): Entry[] {
    return [...this.byKey.values()];
  }

  get(key: string): Entry | undefined {
    return this.byKey.get(key);
  }

  /** Shows an entry in the trace, without saving it. */
  show(entry: Entry): void {
    this.byKey.set(entry.key, entry);
  }

  /** Adds an entry or notes that it has changed, to be saved with the next. */
  add(entry: Entry): void {
    this.show(entry);
    this.unsaved.push(entry);
  }

  /** Adds an entry, and saves it where a crash must not lose it. */
  record(entry: Entry): Promise<void> | undefined {
    this.add(entry);
    return this.store.durable || entry.unsafe ? this.store.save(this.takeUnsaved()) : undefined;
  }

  takeUnsaved(): Entry[] {
    const entries = this.unsaved;
    this.unsaved = [];
    return entries;
  }

  /** Counts a value that the trace will hold against the run's limit. */
  chargeBytes(value: unknown, overhead = 0): void {
    this.room -= jsonSize(value, { characters: this.room, depth: deepestJson }) + overhead;
    if (this.room >= 0) return;
    throw new ChainyardError(
      "budget_exceeded",
      `The run's journal is over limits.run_journal_bytes (${this.mostBytes} bytes), or holds a value nested over ${deepestJson} deep. Pass less data between steps, or raise the limit.`,
    );
  }
}
