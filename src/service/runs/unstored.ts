import { toJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run } from "../../../schemas/run.js";
import { ChainyardError, titleOf } from "../../base/errors.js";
import { dropContent, overdueRuns } from "../store/undelivered-runs.js";
import { type RunRequest, runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";

// A run with `store: false` has its content only for as long as it may need it to go on, or its caller to get it.

type Deps = Pick<RunDeps, "store" | "runs">;

/** Time enough for a caller whose stream broke to connect again. */
const reconnectMs = 60_000;

export const droppedRequest: RunRequest = { inputs: {} };

/** Messages go too, since they may quote an input or an answer. */
export function withoutContent<Ended extends Run>(run: Ended): Ended {
  const { error } = run;
  return {
    ...run,
    text: undefined,
    outputs: undefined,
    tool_calls: undefined,
    differences: undefined,
    // It has a column of its own.
    feedback: undefined,
    error: error && { ...error, message: `${titleOf(error.code)}.` },
    warnings: [{ code: "not_stored", message: "The run had store: false, and its content has been dropped." }],
  };
}

export function isDropped({ warnings }: Run): boolean {
  return warnings?.[0]?.code === "not_stored";
}

/** Call it with a run that its caller has been given. */
export async function dropOnceDelivered(deps: Deps, { id, store, status }: Run): Promise<void> {
  if (store === false && hasEnded(status)) await drop(deps, id);
}

/** Drops what no caller has come for. */
export async function dropUndelivered(deps: Deps & Pick<RunDeps, "limits">): Promise<void> {
  for (let more = true; more; ) {
    const now = Date.now();
    const ids = await overdueRuns(deps.store.database, now - deps.limits.keep_undelivered_ms, now - reconnectMs);
    await Promise.all(ids.map((id) => drop(deps, id)));
    more = ids.length > 0;
  }
}

/** For whatever would copy a run's content, which is gone or must not outlast its delivery. */
export function requireStored({ id, store }: Run): void {
  if (store === false)
    throw new ChainyardError("conflict", `The run ${id} had store: false, so its content is not kept.`);
}

async function drop({ store, runs }: Deps, id: string): Promise<void> {
  const row = await runs.get(id);
  if (!row) return;
  await store.database.commit(dropContent(id, toJson(withoutContent(await runOf(row))), toJson(droppedRequest)));
}
