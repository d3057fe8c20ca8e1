import type { Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run } from "../../../schemas/run.js";
import type { Budget, Webhook } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { afterRestart, type Entry } from "../../chains/engine/entry.js";
import type { Exchange } from "../../chains/engine/history.js";
import type { ReplayRules } from "../../chains/engine/recording.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { RunRow, RunStore, WholeRunRow } from "../store/runs.js";
import type { Origin } from "../telemetry/subject.js";

// `RunRequest` and `Trace` are stored as JSON, so their fields are a stored format.

/** Histories by thread, as JSON. */
export type Threads = [thread: string, exchanges: readonly Exchange[]][];

/** All that is needed to execute a run again. */
export interface RunRequest {
  inputs: Values;
  vars?: Values;
  budget?: Budget;
  webhook?: Webhook;
  origin?: Origin;
  /** An inline spec, with its refs pinned. */
  spec?: Values;
  /** What the user said, in a conversation. */
  message?: string;
  /** History and system text that the caller brought, in place of a conversation's. */
  history?: Threads;
  system?: string;
  /** A replay's templates see the first run's identity and date, so that its calls can come out identical. */
  replay?: ReplayRules & { as: { id: string; user?: string; conversation_id?: string } };
}

/** What one execution had done when it was last saved. */
export interface Trace {
  epoch: number;
  steps: StepRecord[];
  entries: Entry[];
  /** The questions that the run last stopped for, which may since have been answered. */
  questions?: Entry[];
  /** The answer so far, while the run has no `text` of its own. */
  text?: string;
  /** What it read of its conversation. */
  history?: Threads;
}

/** The row's own status is the truth: a run is queued and claimed without its JSON being written again. */
export function runOf({ run, status, hold }: RunRow): Run {
  const stored: Run = fromJson(run);
  if (hold !== null) return { ...stored, status, waiting_for: undefined, warnings: [{ code: "held", message: hold }] };
  return stored.status === status ? stored : { ...stored, status, waiting_for: undefined };
}

export function requestOf(row: WholeRunRow): RunRequest {
  return fromJson(row.request);
}

export function traceOf(row: WholeRunRow): Trace {
  return row.trace === null ? { epoch: 0, steps: [], entries: [] } : fromJson(row.trace);
}

export async function journalOf(runs: RunStore, id: string): Promise<Entry[]> {
  const entries: Entry[] = (await runs.journal(id)).map(({ entry }) => fromJson(entry));
  return entries.sort((a, b) => a.started_at - b.started_at);
}

/** The trace with whatever has been journalled since it was saved. */
export async function fullTraceOf(runs: RunStore, row: WholeRunRow): Promise<Trace> {
  const trace = traceOf(row);
  const all = [...trace.entries, ...(await journalOf(runs, row.id))];
  const entries = [...new Map(all.map((entry) => [entry.key, entry])).values()];
  return { ...trace, entries: hasEnded(row.status) ? entries.map(afterRestart) : entries };
}

/** A row is only ever shown to its own namespace. */
export function found<Row extends RunRow>(row: Row | undefined, namespace: string, id: string): Row {
  if (row?.namespace === namespace) return row;
  throw new ChainyardError("not_found", `There is no run "${id}" in this namespace.`);
}
