import type { Batch } from "../../../schemas/batch.js";
import { hasEnded, isAtRest } from "../../../schemas/run.js";
import { hasCode } from "../../base/errors.js";
import type { Batches } from "./batches.js";
import type { BatchOrder } from "./start-batch.js";

export interface Following {
  /** When it aborts, the batch is cancelled. */
  signal?: AbortSignal;
  /** Is given the batch as it stands, several times a second. */
  onProgress?(batch: Batch): void;
}

const lookMs = 200;

/** Starts a batch and gives it once it has ended or waits, for code in this process. */
export async function runBatch(
  batches: Batches,
  order: BatchOrder,
  { signal, onProgress }: Following = {},
): Promise<Batch> {
  const { namespace } = order;
  let batch = await batches.start(order);
  while (!isAtRest(batch.status) && !signal?.aborted) {
    onProgress?.(batch);
    batch = await batches.get(namespace, batch.id, { ms: lookMs });
  }
  if (!signal?.aborted || hasEnded(batch.status)) return batch;
  return batches.cancel(namespace, batch.id).catch((error: unknown) => {
    if (hasCode(error, "conflict")) return batches.get(namespace, batch.id);
    throw error;
  });
}
