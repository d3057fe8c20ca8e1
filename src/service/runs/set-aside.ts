import { createRequire } from "node:module";
import type { Settings } from "../../../schemas/settings.js";
import { digestOfValue } from "../../base/digest.js";
import type { ChainyardError } from "../../base/errors.js";
import { holdRun } from "../store/held-runs.js";
import type { WholeRunRow } from "../store/runs.js";
import { endFromOutside } from "./end-from-outside.js";
import type { RunDeps } from "./run-deps.js";

/**
 * Deals with a queued run whose chain could not be opened. The chain passed its check when the run was accepted, so if
 * it fails now the settings have changed, perhaps by a slip: the run is held until they change again.
 */
export async function setAside(deps: RunDeps, row: WholeRunRow, error: ChainyardError): Promise<void> {
  const { store, changes, log, settingsDigest } = deps;
  const { id: run_id, namespace } = row;
  if (error.code === "storage_unavailable") throw error;
  if (error.code !== "invalid_chain") {
    log.warn({ err: error, run_id }, "A queued run's chain can no longer be run");
    await endFromOutside(deps, row, error);
    return;
  }
  const why = `The run is held until the service's settings allow it again. ${error.message}`;
  if (!(await holdRun(store.database, row, why, settingsDigest))) return;
  log.warn({ run_id, namespace, reason: error.message }, "A queued run is held until the settings allow it again");
  changes.announce(run_id);
}

/** Stands for all that a check reads of the service, which is none of its secrets. */
export function digestOfSettings(settings: Settings): string {
  const { credentials, commands, mcp_servers, providers, models, limits, allow_hosts, production } = settings;
  const offered = (section: Record<string, { namespaces: string[]; origin?: string }>) =>
    Object.entries(section).map(([name, { namespaces, origin }]) => [name, namespaces, origin]);
  return digestOfValue([
    createRequire(import.meta.url)("#package.json").version,
    [credentials, commands, mcp_servers].map(offered),
    [Object.keys(providers), models, settings.default_model, settings.default_embedding_model],
    [limits, allow_hosts, production],
  ]);
}
