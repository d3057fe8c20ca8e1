import { toJson } from "../../../schemas/json-text.js";
import { atOnce, inSlices } from "../../base/bounded/in-slices.js";
import { toJsonInSlices } from "../../base/text/write-json.js";
import { type Entry, isSettled } from "../../chains/engine/entry.js";
import { type LongText, type LongTexts, longTextLength, type Packed } from "../../chains/engine/long-texts.js";
import { type Packable, storedForm } from "../../chains/engine/packed-fields.js";
import type { RecordedRun } from "../../chains/engine/recording.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import { putBlob } from "../store/blobs.js";
import type { Statement } from "../store/database.js";
import { appendSegment, dropEarlierProgress } from "../store/journal.js";
import type { HistoryRange } from "./history.js";
import type { Trace } from "./read-run.js";
import type { RunRequest } from "./record.js";
import { type Segment, version2, writeSegment } from "./segment.js";

/** All that an execution has done so far. */
export interface Snapshot {
  steps: readonly StepRecord[];
  entries: readonly Entry[];
  /** Given while the run goes on, for readers on other replicas. */
  text?: string;
  /** Given when the run stops for them. */
  questions?: readonly Entry[];
  replayed?: RecordedRun;
}

/** What a commit adds to a trace. Until `committed` is called, the next addition has all of it again. */
export interface Addition {
  statements: Statement[];
  /** A run that is written in one go has its whole trace here, for its own row. */
  whole?: string;
  committed(): void;
}

interface Place {
  namespace: string;
  run: string;
  epoch: number;
}

/** Does beforehand, a slice at a time, what `packRequest` would do at once. */
export async function packLargeRequest(request: RunRequest, texts: LongTexts): Promise<Packed> {
  return inSlices(texts.pack(await toJsonInSlices(request)));
}

/** The request as it is stored, and the statements that store its long texts, which must follow the run's insertion. */
export function packRequest(
  holder: Omit<Place, "epoch">,
  request: RunRequest,
  texts: LongTexts,
  packed?: Packed,
): [string, Statement[]] {
  if (!packed) {
    const json = toJson(request);
    if (json.length < longTextLength) return [json, []];
    return packRequest(holder, request, texts, atOnce(texts.pack(json)));
  }
  const unstored = unstoredIn([packed], texts);
  // No run goes on from an insertion that failed.
  for (const text of unstored) text.isStored = true;
  return [version2 + toJson(packed), putTexts(holder, unstored)];
}

/** Knows what the store has of one execution's trace, and gives the statements that add the rest. */
export class TraceAppender {
  /** What the run read of its conversation. It is written first, since prompts refer to those messages. */
  read: HistoryRange[] | undefined;
  state: Segment["state"];
  private appended = 0;
  private hasSnapshot = false;
  private textLength = 0;
  /** What has been written of each entry and step: whether it had ended. */
  private readonly written = new Map<Entry | StepRecord, boolean>();
  private readonly earlierSteps: ReadonlyMap<string, StepRecord> | undefined;
  private readonly earlierQuestions: ReadonlyMap<string, Entry> | undefined;

  constructor(
    private readonly place: Place,
    private readonly texts: LongTexts,
    private readonly earlier: Trace | undefined,
  ) {
    if (!earlier) return;
    for (const entry of earlier.entries) this.written.set(entry, isSettled(entry));
    this.earlierSteps = new Map(earlier.steps.map((step) => [step.key, step]));
    this.earlierQuestions = new Map(earlier.questions.map((entry) => [entry.key, entry]));
  }

  addEntries(entries: readonly Entry[]): Addition {
    return this.add({ entries: this.unwritten([...new Set(entries)]) }, undefined, false);
  }

  /** `isLast` says that the run ends with it. */
  addSnapshot(snapshot: Snapshot, isLast: boolean): Addition {
    const { epoch } = this.place;
    const entries = this.unwritten(snapshot.entries);
    const unwritten = snapshot.steps.filter((step) => this.written.get(step) !== hasClosed(step));
    const kept = new Set(this.earlierSteps && unwritten.filter((step) => this.wentAsBefore(step)));
    const steps = kept.size > 0 ? unwritten.filter((step) => !kept.has(step)) : unwritten;
    const replayed = this.earlier?.replayed ? undefined : snapshot.replayed;

    const added = snapshot.text?.slice(this.textLength) ?? "";
    const questions = snapshot.questions ?? (this.hasSnapshot || isLast ? undefined : this.earlier?.questions);
    const progress: Segment = {
      epoch,
      kept: kept.size > 0 ? [...kept].map(({ key, opened, closed = 0 }) => [key, opened, closed]) : undefined,
      text: added === "" ? undefined : [this.textLength, added],
      questions: questions?.map(({ key }) => key),
    };
    const hasProgress = progress.kept ?? progress.text ?? progress.questions;
    const addition = this.add({ epoch, entries, steps, replayed }, hasProgress && progress, isLast);
    if (this.earlier && !this.hasSnapshot) addition.statements.push(dropEarlierProgress(this.place));
    return {
      ...addition,
      committed: () => {
        addition.committed();
        for (const step of kept) this.written.set(step, true);
        this.textLength += added.length;
        this.hasSnapshot = true;
      },
    };
  }

  private add(
    { epoch, entries = [], steps, replayed }: Segment,
    progress: Segment | undefined,
    isLast: boolean,
  ): Addition {
    const { place, read } = this;
    const records: Packable[] = [...entries, ...(steps ?? []), ...(replayed?.entries ?? [])];
    const values: Packed[] = [];
    for (const { packed } of records) if (packed) values.push(...Object.values(packed));
    const unstored = values.length > 0 ? unstoredIn(values, this.texts) : [];
    const statements = putTexts(place, unstored);
    const segment = writeSegment({
      epoch,
      entries: entries.map(storedForm),
      steps: steps?.map(storedForm),
      read,
      state: read && this.state,
      replayed: replayed && { ...replayed, entries: replayed.entries.map(storedForm) },
    });
    if (isLast && this.appended === 0 && !this.earlier) {
      // The request may go in this same commit, and nothing comes after it.
      for (const text of unstored) text.isStored = true;
      return { statements, whole: segment, committed() {} };
    }

    this.appended += 1;
    if (records.length > 0 || read) statements.push(appendSegment(place, this.appended, "facts", segment));
    if (progress) statements.push(appendSegment(place, this.appended, "progress", writeSegment(progress)));
    const states = new Map<Entry | StepRecord, boolean>();
    for (const entry of entries) states.set(entry, isSettled(entry));
    for (const step of steps ?? []) states.set(step, hasClosed(step));
    const committed = () => {
      for (const [record, hasEnded] of states) this.written.set(record, hasEnded);
      for (const text of unstored) text.isStored = true;
      if (read) this.read = undefined;
    };
    return { statements, committed };
  }

  private unwritten(entries: readonly Entry[]): Entry[] {
    return entries.filter((entry) => this.written.get(entry) !== isSettled(entry) && !this.wasAskedBefore(entry));
  }

  private wasAskedBefore(entry: Entry): boolean {
    const before = this.earlierQuestions?.get(entry.key);
    return before !== undefined && !isSettled(entry) && toJson(before.request) === toJson(entry.request);
  }

  /** Such a step keeps the times that it had then. One that this execution has written as running has replaced it. */
  private wentAsBefore(step: StepRecord): boolean {
    const before = this.earlierSteps?.get(step.key);
    return before !== undefined && hasClosed(step) && !this.written.has(step) && courseOf(before) === courseOf(step);
  }
}

function hasClosed(step: StepRecord): boolean {
  return step.closed !== undefined;
}

function courseOf(step: StepRecord): string {
  const { path, type, status, error, inputs, outputs, packed } = storedForm(step);
  return toJson([path, type, status, error, inputs, outputs, packed]);
}

/** In the order of their digests, so that two commits lock the texts that they share in the same order. */
function unstoredIn(values: Packed[], texts: LongTexts): LongText[] {
  const unstored = values.flatMap((packed) => texts.textsIn(packed)).filter(({ isStored }) => !isStored);
  return [...new Set(unstored)].sort((a, b) => (a.digest < b.digest ? -1 : 1));
}

function putTexts(holder: Omit<Place, "epoch">, texts: LongText[]): Statement[] {
  return texts.flatMap(({ digest, text }) => putBlob(holder, { digest, content: Buffer.from(text) }));
}
