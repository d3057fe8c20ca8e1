import type { Call, Step } from "../../../schemas/step.js";
import { redactorOf, shownReply, shownRequest } from "../../chains/engine/call-secrets.js";
import { type CallEntry, stepKeyOf, wasMade } from "../../chains/engine/entry.js";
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
