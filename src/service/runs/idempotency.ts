import { digestOfLargeValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { releaseKey } from "../store/idempotency-keys.js";
import type { NewRun } from "../store/run-writes.js";
import { timeOf } from "../store/time-ids.js";
import type { RunOrder } from "./order.js";
import { readRun } from "./read-run.js";
import type { RunDeps } from "./run-deps.js";
import type { Started } from "./started.js";

/** An Idempotency-Key, and the digest of the request that came with it. */
export type Idempotency = NonNullable<NewRun["idempotency"]>;

export const keyLifeMs = 24 * 60 * 60 * 1000;

/** How the caller takes the answer is no part of what was asked, so a repeat may take it another way, or have fresh tokens. */
export async function idempotencyOf(order: RunOrder, ownKey: string): Promise<Idempotency> {
  const { response_mode, on_disconnect, tokens, idempotencyKey, key, uploaded, ...asked } = order;
  const { chain, replay } = asked;
  const identity = replay ? { chain, of: replay.of, rules: replay.rules } : asked;
  return { key: ownKey, digest: await digestOfLargeValue(identity) };
}

/** The run that an earlier copy of this request started, or replied to. */
export async function runWithKey(
  deps: RunDeps,
  { namespace, conversation }: RunOrder,
  { key, digest }: Idempotency,
): Promise<Started | undefined> {
  const row = await deps.runs.withKey(namespace, key);
  if (!row) return conversation?.id === undefined ? undefined : runRepliedTo(deps, namespace, key, digest);
  if (timeOf(row.id) < Date.now() - keyLifeMs) {
    await deps.store.database.commit([releaseKey(row.id)]);
    return undefined;
  }
  if (row.request_digest === digest) return { namespace, run: await readRun(deps, row) };
  throw keyConflict();
}

async function runRepliedTo(
  deps: RunDeps,
  namespace: string,
  key: string,
  digest: string,
): Promise<Started | undefined> {
  const reply = await deps.runs.replyWithKey(namespace, key, Date.now() - keyLifeMs);
  const row = reply && (await deps.runs.get(reply.run_id));
  if (row && reply.request_digest !== digest) throw keyConflict();
  return row && { namespace, run: await readRun(deps, row), firstEpoch: row.status === "queued" ? row.epoch + 1 : 0 };
}

export function keyConflict(): ChainyardError {
  return new ChainyardError(
    "idempotency_conflict",
    "This Idempotency-Key was used for a different request in the last 24 hours. Use a new key.",
  );
}
