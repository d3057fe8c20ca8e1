import { createRequire } from "node:module";
import type { Settings } from "../../../schemas/settings.js";
import { digestOfValue } from "../../base/digest.js";
import { toChainyardError } from "../../base/errors.js";
import type { Runnable } from "../catalog/catalog.js";
import { holdRun } from "../store/held-runs.js";
import type { WholeRunRow } from "../store/runs.js";
import { endFromOutside } from "./end-from-outside.js";
import type { RunDeps } from "./run-deps.js";

/**
 * A queued run's chain, or nothing where it cannot run. The chain passed its check when the run was accepted, so if it
 * fails now the settings have changed, perhaps by a slip: the run is held until they change again.
 */
export async function reopenOrSetAside(
  deps: RunDeps,
  row: WholeRunRow,
  chain: Omit<Runnable, "chain">,
): Promise<Runnable | undefined> {
  let runnable: Runnable;
  try {
    runnable = await deps.catalog.reopen(row.namespace, chain);
  } catch (thrown) {
    const error = toChainyardError(thrown);
    if (error.code === "storage_unavailable") throw error;
    if (error.code === "invalid_chain") return hold(deps, row, error.message);
    deps.log.warn({ err: error, run_id: row.id }, "A queued run's chain can no longer be run");
    await endFromOutside(deps, row, error);
    return undefined;
  }
  const { noModelError } = deps.resources.models;
  return noModelError && runnable.chain.maxModelCalls > 0 ? hold(deps, row, noModelError.message) : runnable;
}

async function hold(
  { store, changes, log, settingsDigest }: RunDeps,
  row: WholeRunRow,
  reason: string,
): Promise<undefined> {
  const why = `The run is held until the service's settings allow it. ${reason}`;
  if (!(await holdRun(store.database, row, why, settingsDigest))) return;
  log.warn({ run_id: row.id, namespace: row.namespace, reason }, "A queued run is held until the settings allow it");
  changes.announce(row.id);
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
