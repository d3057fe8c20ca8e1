import { toJson } from "../../../schemas/json-text.js";
import { inSlices, type Sliced } from "../../base/bounded/in-slices.js";
import { deepestJson, jsonSize, largeJson, measureJson } from "../../base/bounded/json-size.js";
import { ChainyardError } from "../../base/errors.js";
import { writeJson } from "../../base/text/write-json.js";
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

/** Up to here a run's values are kept as they are, since looking for repeats would cost more than they take up. */
const smallRunBytes = 4096;

/** A value that has this much in common with others is not kept in memory a second time. */
const sharedBytesWorthUnpacking = 8192;

/** All that happened in a run which is not a pure function of its inputs. Running again over it resumes the run. */
export class Journal {
  private readonly byKey = new Map<string, Entry>();
  private unsaved: Entry[] = [];
  private room: number;
  /** Long values are packed one after the other, so that each can refer to those before it. */
  private packing: Promise<void> | undefined;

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

  /**
   * Sets a field of an entry or a step, and counts it against the run's limit. A long text counts once, wherever it stands.
   * It gives a promise where that takes more than one slice of time.
   */
  keep<Holder extends Packable, Field extends keyof Holder & string>(
    record: Holder,
    field: Field,
    value: Holder[Field],
    overhead = 0,
  ): Promise<void> | undefined {
    const size = jsonSize(value, { characters: largeJson, depth: deepestJson });
    const isRunSmall = this.texts.isEmpty && this.mostBytes - this.room + size < smallRunBytes;
    if (size < longTextLength || isRunSmall) {
      this.charge(size + overhead);
      record[field] = value;
      return undefined;
    }
    const keep = () => inSlices(this.keepPacked(record, field, value, size, overhead));
    const kept = this.packing ? this.packing.then(keep) : keep();
    if (!kept) return undefined;
    const leave = () => {
      if (this.packing === packing) this.packing = undefined;
    };
    const packing = kept.then(leave, leave);
    this.packing = packing;
    return kept;
  }

  keepRequest(entry: Entry): Promise<void> | undefined {
    return this.keep(entry, "request", entry.request, entryBytes);
  }

  /** `sizeIfSmall` is infinite for a large value. */
  private *keepPacked<Holder extends Packable, Field extends keyof Holder & string>(
    record: Holder,
    field: Field,
    value: Holder[Field],
    sizeIfSmall: number,
    overhead: number,
  ): Sliced<undefined> {
    const isSmall = Number.isFinite(sizeIfSmall);
    const size = isSmall ? sizeIfSmall : yield* measureJson(value, { characters: this.mostBytes, depth: deepestJson });
    if (size > this.mostBytes) this.charge(Number.POSITIVE_INFINITY);
    const packed = yield* this.texts.pack(isSmall ? toJson(value) : yield* writeJson(value));
    const bytes = this.texts.count(packed);
    this.charge(bytes + overhead);
    record[field] = value;
    record.packed = { ...record.packed, [field]: packed };
    if (size - bytes >= sharedBytesWorthUnpacking) unpackOnRead(record, this.texts, [field]);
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
