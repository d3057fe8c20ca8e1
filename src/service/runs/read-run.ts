import { fromJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run } from "../../../schemas/run.js";
import { fromLongJson } from "../../base/text/parse-data.js";
import { pendingApprovalOf } from "../../chains/decide-approval.js";
import { afterRestart, type CallEntry, type Entry, isSettled } from "../../chains/engine/entry.js";
import { LongTexts, type Packed } from "../../chains/engine/long-texts.js";
import { changed, type Packable, unpackOnRead } from "../../chains/engine/packed-fields.js";
import type { RecordedRun } from "../../chains/engine/recording.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { RunRow, WholeRunRow } from "../store/runs.js";
import { historyTexts, readRanges, type Threads } from "./history.js";
import { type RunRequest, runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { readSegment, type Segment, version2 } from "./segment.js";

type Stores = Pick<RunDeps, "runs" | "conversations">;

/** What a run had done when it was last saved. */
export interface Trace {
  /** The execution whose steps and text these are. */
  epoch: number;
  steps: StepRecord[];
  text: string;
  entries: Entry[];
  /** The questions that the run last stopped for, which may since have been answered. */
  questions: CallEntry<"approval">[];
  /** What it read of its conversation. */
  history?: Threads;
  state?: Segment["state"];
  replayed?: RecordedRun;
}

/** `texts` is given the long texts that the request refers to. */
export async function readRequest(stores: Stores, row: WholeRunRow, texts = new LongTexts()): Promise<RunRequest> {
  if (!row.request.startsWith(version2)) return fromLongJson(row.request);
  const packed = fromJson<Packed>(row.request.slice(version2.length));
  await loadTexts(stores, row, [packed], texts);
  return fromLongJson(texts.jsonOf(packed));
}

/** The trace without its long values, which is all that a stream of its events needs. */
export async function readOutline({ runs }: Stores, row: WholeRunRow): Promise<Trace & Pick<Segment, "read">> {
  const appended = row.epoch === 0 ? [] : await runs.journal(row.id);
  const trace = joinSegments([...(row.trace === null ? [] : [row.trace]), ...appended].map(readSegment));
  if (appended.length > 0) trace.entries.sort((a, b) => a.started_at - b.started_at);
  return hasEnded(row.status) ? { ...trace, entries: trace.entries.map(afterRestart) } : trace;
}

/** `texts` is given the long texts that the trace refers to. */
export async function readTrace(stores: Stores, row: WholeRunRow, texts = new LongTexts()): Promise<Trace> {
  const { read, ...trace } = await readOutline(stores, row);
  if (read) {
    const { conversation_id = "" } = await runOf(row);
    const history = await readRanges(stores.conversations, row.namespace, conversation_id, read);
    texts.derive(() => historyTexts(history));
    trace.history = history;
  }
  await unpackAll(stores, row, [...trace.steps, ...trace.entries, ...(trace.replayed?.entries ?? [])], texts);
  return trace;
}

/** The run as callers see it. A long list of questions is not in its row, which each answer would write again. */
export async function readRun(stores: Stores, row: RunRow): Promise<Run> {
  const run = await runOf(row);
  const whole = run.status === "waiting" && !run.waiting_for ? await stores.runs.whole(row.id) : undefined;
  if (!whole) return run;
  const { questions } = await readOutline(stores, whole);
  await unpackAll(stores, row, questions, new LongTexts());
  return { ...run, waiting_for: questions.map(pendingApprovalOf) };
}

export async function readRecordedRun(stores: Stores, row: WholeRunRow, texts: LongTexts): Promise<RecordedRun> {
  const own = new LongTexts();
  const { entries, steps } = await readTrace(stores, row, own);
  const { status, outputs, error } = await runOf(row);
  texts.adopt(own);
  return { status, outputs, error, entries, steps: steps.map(({ key, path, status }) => ({ key, path, status })) };
}

function joinSegments(segments: Segment[]): Trace & Pick<Segment, "read"> {
  const entries = new Map<string, Entry>();
  const everyStep = new Map<string, StepRecord>();
  const steps = new Map<string, StepRecord>();
  const last: Segment = {};
  let [epoch, text] = [0, ""];
  for (const segment of segments) {
    for (const entry of segment.entries ?? []) {
      // A person's answer is written from outside the run, so it may stand before its question.
      const known = entries.get(entry.key);
      if (known?.type !== "approval" || !isSettled(known)) entries.set(entry.key, entry);
    }
    if (segment.epoch !== undefined && segment.epoch > epoch) {
      [epoch, text] = [segment.epoch, ""];
      steps.clear();
    }
    for (const step of segment.steps ?? []) for (const map of [steps, everyStep]) map.set(step.key, step);
    for (const [key, opened, closed] of segment.kept ?? []) {
      const step = everyStep.get(key);
      if (step) steps.set(key, changed(step, { opened, closed }));
    }
    if (segment.text) text = text.slice(0, segment.text[0]) + segment.text[1];
    Object.assign(last, segment);
  }
  const { questions = [], read, history, state, replayed } = last;
  return {
    epoch,
    steps: [...steps.values()].sort((a, b) => a.opened - b.opened),
    text,
    entries: [...entries.values()],
    questions: questions.map((key) => entries.get(key)).filter((entry) => entry?.type === "approval"),
    read,
    history,
    state,
    replayed,
  };
}

async function unpackAll(stores: Stores, row: RunRow, records: Packable[], texts: LongTexts): Promise<void> {
  const values = records.flatMap(({ packed = {} }) => Object.values(packed));
  await loadTexts(stores, row, values, texts);
  for (const record of records) unpackOnRead(record, texts);
}

async function loadTexts({ runs }: Stores, { namespace }: RunRow, values: Packed[], texts: LongTexts) {
  const digests = new Set(values.flat().flatMap((piece) => (typeof piece === "string" ? [] : piece[0])));
  for (const { digest, content } of await runs.blobs(namespace, digests)) texts.add(content.toString(), true, digest);
}
