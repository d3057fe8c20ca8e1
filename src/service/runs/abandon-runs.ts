import { hasEnded } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import { suspectActiveRuns } from "../store/active-runs.js";
import { endFromOutside } from "./end-from-outside.js";
import type { RunDeps } from "./run-deps.js";

/**
 * Fails the runs that would go on by themselves. A restored store does not know what they did after the backup, so each
 * counts as having had effects, and keeps its idempotency key.
 */
export async function abandonRuns(deps: RunDeps): Promise<string[]> {
  const error = new ChainyardError(
    "interrupted",
    "An operator abandoned the run. It may have made calls that its trace does not show.",
  );
  const abandoned: string[] = [];
  for (const id of await suspectActiveRuns(deps.store.database)) {
    const row = await deps.runs.whole(id);
    if (row && !hasEnded(row.status) && (await endFromOutside(deps, row, error))) abandoned.push(id);
  }
  return abandoned;
}
