import { ChainyardError } from "../../base/errors.js";

/** The reason is for the caller; the driver's own words, which may name hosts and paths, stay in the cause. */
export function storageUnavailable(reason: string, cause?: unknown): ChainyardError {
  const message = `The store is unavailable: ${reason}. Try again shortly.`;
  return new ChainyardError("storage_unavailable", message, { cause, retryAfterMs: 1000 });
}
