import type { Statement } from "./database.js";
import type { NewRun } from "./run-writes.js";

/** Keeps the key of a message that answers a question. It fails with "taken" where that was used from `since` on. */
export function claimReplyKey(
  namespace: string,
  { key, digest }: NonNullable<NewRun["idempotency"]>,
  runId: string,
  since: number,
): Statement {
  return {
    sql: `insert into reply_keys (namespace, idempotency_key, request_digest, run_id, created_at) values (?, ?, ?, ?, ?)
          on conflict (namespace, idempotency_key) do update
          set request_digest = excluded.request_digest, run_id = excluded.run_id, created_at = excluded.created_at
          where reply_keys.created_at < ?`,
    parameters: [namespace, key, digest, runId, Date.now(), since],
    orElse: "taken",
  };
}

export function releaseKey(id: string): Statement {
  return { sql: "update runs set idempotency_key = null where id = ?", parameters: [id] };
}
