import { toJson } from "../../../schemas/json-text.js";
import { deepestJson, jsonSize } from "../../base/bounded/json-size.js";
import { ChainyardError } from "../../base/errors.js";
import { afterRestart, awaitsResending, type Entry, isRecorded } from "./entry.js";
import { LongTexts, longTextLength } from "./long-texts.js";
import { type Packable, storedForm, unpackOnRead } from "./packed-fields.js";

export interface JournalStore {
  /** Whether the run goes on after a crash, and so needs each effect on disk before it acts on it. */
  readonly durable: boolean;
  /** Resolves once these entries, and all that were given before them, are on disk. */
  save(entries: Entry[]): Promise<void>;
}

/** About what an entry's own fields take up. */
const entryBytes = 100;

/** A value that has this much in common with others is not kept in memory a second time. */
const sharedBytesWorthUnpacking = 8192;

/** All that happened in a run which is not a pure function of its inputs. Running again over it resumes the run. */
export class Journal {
  private readonly byKey = new Map<string, Entry>();
  private unsaved: Entry[] = [];
  private room: number;

  constructor(
    earlier: Entry[],
    private readonly store: JournalStore,
    private readonly mostBytes: number,
    /** The texts that the earlier entries refer to. */
    readonly texts = new LongTexts(),
  ) {
    this.room = mostBytes;
    for (const entry of earlier.map((found) => (awaitsResending(found) ? found : afterRestart(found)))) {
      if (!isRecorded(entry)) continue;
      this.byKey.set(entry.key, entry);
      const { request, reply, packed = {} } = storedForm(entry);
      this.room -= entryBytes + this.sizeOf([request, reply]);
      for (const value of Object.values(packed)) this.room -= texts.count(value);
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

  /** Sets a field of an entry or a step, and counts it against the run's limit. A long text counts once, wherever it stands. */
  keep<Holder extends Packable, Field extends keyof Holder & string>(
    record: Holder,
    field: Field,
    value: Holder[Field],
    overhead = 0,
  ): void {
    const size = this.sizeOf(value);
    const packed = size >= longTextLength && size <= this.mostBytes ? this.texts.pack(toJson(value)) : undefined;
    const bytes = packed ? this.texts.count(packed) : size;
    this.charge(bytes + overhead);
    record[field] = value;
    if (!packed) return;
    record.packed = { ...record.packed, [field]: packed };
    if (size - bytes >= sharedBytesWorthUnpacking) unpackOnRead(record, this.texts, [field]);
  }

  keepRequest(entry: Entry): void {
    this.keep(entry, "request", entry.request, entryBytes);
  }

  private sizeOf(value: unknown): number {
    return jsonSize(value, { characters: this.mostBytes, depth: deepestJson });
  }

  private charge(bytes: number): void {
    this.room -= bytes;
    if (this.room >= 0) return;
    throw new ChainyardError(
      "budget_exceeded",
      `The run's journal is over limits.run_journal_bytes (${this.mostBytes} bytes), or holds a value nested over ${deepestJson} deep. Pass less data between steps, or raise the limit.`,
    );
  }
}
