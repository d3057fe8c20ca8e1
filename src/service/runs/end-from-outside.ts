import { toJson } from "../../../schemas/json-text.js";
import type { ChainyardError } from "../../base/errors.js";
import { afterRestart, mayHaveHadEffect, toRunError } from "../../chains/engine/entry.js";
import { changed, storedForm } from "../../chains/engine/packed-fields.js";
import { usageOf } from "../../chains/engine/spending.js";
import { appendSegment } from "../store/journal.js";
import { abandonRun } from "../store/run-writes.js";
import type { WholeRunRow } from "../store/runs.js";
import { addWebhook } from "../store/webhooks.js";
import { runUsageOf } from "../usage/run-usage.js";
import { readRequest, readTrace } from "./read-run.js";
import { runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { writeSegment } from "./segment.js";

/**
 * Ends a run that no execution will end: one that is queued, waits, or has lost its replica. Raising its epoch shuts
 * out any execution that is still going. It says whether the run was still as it had been read.
 */
export async function endFromOutside(deps: RunDeps, row: WholeRunRow, error: ChainyardError): Promise<boolean> {
  const saved = await readTrace(deps, row);
  const entries = saved.entries.map(afterRestart);
  const status = error.code === "cancelled" ? "cancelled" : "failed";
  const steps = saved.steps
    .filter((step) => step.status === "running" || step.status === "waiting")
    .map((step) => storedForm(changed(step, { status: "cancelled" })));
  const place = { namespace: row.namespace, run: row.id, epoch: row.epoch + 1 };
  const cancelling =
    steps.length > 0 ? [appendSegment(place, 1, "facts", writeSegment({ epoch: saved.epoch, steps }))] : [];
  const hadEffects = row.had_effects === 1 || entries.some(mayHaveHadEffect);
  const run = {
    ...(await runOf(row)),
    status,
    text: saved.text || undefined,
    error: toRunError(error),
    had_effects: hadEffects || undefined,
    waiting_for: undefined,
    differences: undefined,
    usage: usageOf(entries),
    finished_at: new Date().toISOString(),
  };
  // A run that never saved any progress has no known time.
  const usage = runUsageOf(run, entries, row.active_ms || undefined);
  const ending = { status, run: toJson(run), usage, hadEffects } as const;
  const { webhook, origin } = await readRequest(deps, row);
  const telling = webhook ? [addWebhook(webhook, run)] : [];
  if (await deps.store.database.commit([abandonRun(row, ending), ...cancelling, ...telling])) return false;
  deps.changes.announce(row.id);
  deps.telemetry.cameToRest(row.namespace, run, origin);
  if (webhook) deps.webhooks.wake();
  return true;
}
