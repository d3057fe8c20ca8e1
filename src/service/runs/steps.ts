import type { Call, Step } from "../../../schemas/step.js";
import type { Entry } from "../../chains/engine/entry.js";
import { wasMade } from "../../chains/engine/entry.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { Trace } from "./record.js";

/** The trace as callers see it: each step with the calls that it made, in the order in which they started. */
export function stepsOf({ steps, entries }: Pick<Trace, "steps" | "entries">): Step[] {
  const byKey = new Map(steps.map((record) => [record.key, stepOf(record)]));
  for (const entry of entries) {
    if (entry.type === "interruption") continue;
    // A call's key extends its step's. Where that step was lost in a crash, the nearest enclosing one shows it.
    let key = entry.key;
    while (key !== "" && !byKey.has(key)) key = key.slice(0, key.lastIndexOf("/"));
    const step = byKey.get(key) ?? lostStep(entry);
    byKey.set(key, step);
    step.calls.push(callOf(entry));
  }
  return [...byKey.values()];
}

function stepOf({ path, type, pointer, status, inputs, outputs, error, started_at, duration_ms }: StepRecord): Step {
  return {
    path,
    type,
    pointer,
    status,
    inputs,
    outputs,
    error,
    calls: [],
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}

/** Stands in for the steps of an execution that stopped before it had saved any. */
function lostStep(first: Entry): Step {
  return {
    path: "/",
    type: "unknown",
    status: "cancelled",
    inputs: {},
    calls: [],
    started_at: new Date(first.started_at).toISOString(),
  };
}

function callOf(entry: Entry): Call {
  const { type, request, reply, error, unsafe, started_at, duration_ms } = entry;
  return {
    type,
    request,
    reply,
    error: error && { code: error.code, message: error.message },
    unsafe: unsafe && true,
    replayed: !wasMade(entry) || undefined,
    started_at: new Date(started_at).toISOString(),
    duration_ms,
  };
}
