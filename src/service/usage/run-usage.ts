import { toJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run } from "../../../schemas/run.js";
import { type Entry, wasMade } from "../../chains/engine/entry.js";
import { dayOf } from "../store/usage.js";

/** What was spent on one model. */
export type ModelTotals = [calls: number, inputTokens: number, outputTokens: number, cost?: number];

/** All that a run adds to the totals, except its user and its score. It is stored as JSON, so it is a stored format. */
export interface RunUsage {
  day: number;
  chain?: string;
  version?: number;
  key?: string;
  batch?: true;
  failed?: true;
  /** How long it executed. A run that waits has no such time yet. */
  ms?: number;
  models: [name: string, usage: ModelTotals][];
}

/** The `usage` column of a run that comes to rest, which the store counts by itself. */
export function runUsageOf(run: Run, entries: readonly Entry[], activeMs: number | undefined): string {
  const models = new Map<string, ModelTotals>();
  for (const entry of entries) {
    if (entry.type !== "model" || !wasMade(entry)) continue;
    const { model = entry.model?.name ?? "", input_tokens = 0, output_tokens = 0, cost } = entry.reply ?? {};
    for (let each = 0; each < (entry.tries ?? 1); each++)
      models.set(model, addModelUsage(models.get(model), [1, input_tokens, output_tokens, cost], 1));
  }
  const usage: RunUsage = {
    day: dayOf(Date.parse(run.created_at)),
    chain: run.chain?.name,
    version: run.chain?.version,
    key: run.key_id,
    batch: run.batch_id === undefined ? undefined : true,
    failed: run.status === "failed" || undefined,
    ms: hasEnded(run.status) ? activeMs : undefined,
    models: [...models].sort(([a], [b]) => (a < b ? -1 : 1)),
  };
  return toJson(usage);
}

export function addModelUsage(sum: ModelTotals = [0, 0, 0], more: ModelTotals, sign: 1 | -1): ModelTotals {
  const added: ModelTotals = [sum[0] + sign * more[0], sum[1] + sign * more[1], sum[2] + sign * more[2]];
  // A missing price is not a price of zero.
  if (sum[3] !== undefined || more[3] !== undefined) added[3] = (sum[3] ?? 0) + sign * (more[3] ?? 0);
  return added;
}
