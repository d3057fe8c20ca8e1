import { type Page, type PageQuery, pageBytes } from "../../../schemas/page.js";
import type { Call, Step } from "../../../schemas/step.js";
import { inSlices } from "../../base/bounded/in-slices.js";
import { deepestJson, measureJson } from "../../base/bounded/json-size.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { redactorOf, shownReply, shownRequest } from "../../chains/engine/call-secrets.js";
import { type CallEntry, stepKeyOf, wasMade } from "../../chains/engine/entry.js";
import { unpacked } from "../../chains/engine/packed-fields.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { Redactor } from "../../connectors/http/redactor.js";
import type { Trace } from "./read-run.js";

interface StepWithCalls {
  record: Partial<StepRecord> & Pick<StepRecord, "path" | "type" | "status" | "inputs" | "started_at">;
  calls: CallEntry[];
  redactor: Redactor;
}

/** Each step with the calls that it made, in the order in which they started. It unpacks only calls with secrets. */
export function stepsOf({ steps, entries }: Pick<Trace, "steps" | "entries">): StepWithCalls[] {
  const redactor = redactorOf(entries);
  const byKey = new Map<string, StepWithCalls>(steps.map((record) => [record.key, { record, calls: [], redactor }]));
  for (const entry of entries) {
    if (entry.type === "interruption") continue;
    const key = stepKeyOf(entry, byKey);
    const step = byKey.get(key) ?? { record: lostStep(entry), calls: [], redactor };
    byKey.set(key, step);
    step.calls.push(entry);
  }
  return [...byKey.values()];
}

/** The cursor is a position. A step is unpacked only once those before it have left room. */
export async function pageOfSteps(steps: StepWithCalls[], { cursor, limit }: PageQuery): Promise<Page<Step>> {
  const first = Number(cursor ?? 0);
  const data: Step[] = [];
  let room = pageBytes;
  for (const { record, calls, redactor } of steps.slice(first, first + limit)) {
    await yieldIfDue(data);
    const step = showStep({ record: await unpacked(record), calls: await Promise.all(calls.map(unpacked)), redactor });
    room -= await inSlices(measureJson(step, { characters: pageBytes, depth: deepestJson }));
    if (room >= 0 || data.length === 0) data.push(step);
    if (room < 0) break;
  }
  const end = first + data.length;
  return end < steps.length ? { data, next_cursor: String(end) } : { data };
}

/** A step as callers see it. */
export function showStep({ record, calls, redactor }: StepWithCalls): Step {
  const { path, type, pointer, status, inputs, outputs, error, started_at, duration_ms } = record;
  const shown = { inputs, outputs, error, calls: calls.map(showCall) };
  return {
    path,
    type,
    pointer,
    status,
    // Redaction changes only the text inside a value.
    ...(redactor.value(shown) as typeof shown),
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}

/** Stands in for the steps of an execution that stopped before it had saved any. */
function lostStep({ started_at }: CallEntry): StepWithCalls["record"] {
  return { path: "/", type: "unknown", status: "cancelled", inputs: {}, started_at };
}

function showCall(entry: CallEntry): Call {
  const { type, error, unsafe, started_at, duration_ms } = entry;
  return {
    type,
    request: shownRequest(entry),
    reply: shownReply(entry),
    error: error && { code: error.code, message: error.message },
    unsafe: unsafe && true,
    undelivered: error?.undelivered || undefined,
    replayed: !wasMade(entry) || undefined,
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}
