import type { Call, Step } from "../../../schemas/step.js";
import { type CallEntry, stepKeyOf, wasMade } from "../../chains/engine/entry.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { Trace } from "./read-run.js";

interface StepWithCalls {
  record: Partial<StepRecord> & Pick<StepRecord, "path" | "type" | "status" | "inputs" | "started_at">;
  calls: CallEntry[];
}

/** Each step with the calls that it made, in the order in which they started. It unpacks no long value. */
export function stepsOf({ steps, entries }: Pick<Trace, "steps" | "entries">): StepWithCalls[] {
  const byKey = new Map<string, StepWithCalls>(steps.map((record) => [record.key, { record, calls: [] }]));
  for (const entry of entries) {
    if (entry.type === "interruption") continue;
    const key = stepKeyOf(entry, byKey);
    const step = byKey.get(key) ?? { record: lostStep(entry), calls: [] };
    byKey.set(key, step);
    step.calls.push(entry);
  }
  return [...byKey.values()];
}

/** A step as callers see it. */
export function showStep({ record, calls }: StepWithCalls): Step {
  const { path, type, pointer, status, inputs, outputs, error, started_at, duration_ms } = record;
  return {
    path,
    type,
    pointer,
    status,
    inputs,
    outputs,
    error,
    calls: calls.map(showCall),
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}

/** Stands in for the steps of an execution that stopped before it had saved any. */
function lostStep({ started_at }: CallEntry): StepWithCalls["record"] {
  return { path: "/", type: "unknown", status: "cancelled", inputs: {}, started_at };
}

function showCall(entry: CallEntry): Call {
  const { type, request, reply, error, unsafe, started_at, duration_ms } = entry;
  return {
    type,
    request,
    reply: type === "model" && reply ? { ...reply, released: undefined } : reply,
    error: error && { code: error.code, message: error.message },
    unsafe: unsafe && true,
    replayed: !wasMade(entry) || undefined,
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}
