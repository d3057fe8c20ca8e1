import type { BatchRequest, CaseResult } from "../../../schemas/batch.js";
import { toJson } from "../../../schemas/json-text.js";
import { digestOfLargeValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { admitTokens } from "../../chains/compiler/tokens.js";
import { casesOf, type PlacedCase, rowsOfList } from "../datasets/row.js";
import { keyConflict, keyLifeMs } from "../runs/idempotency.js";
import { type BatchRow, queueBatch, takeKey } from "../store/batches.js";
import { newId, timeOf } from "../store/time-ids.js";
import { admitCases } from "./admit-cases.js";
import { savedBaseline, storedBaseline } from "./baseline.js";
import type { BatchDeps } from "./batch-deps.js";
import { caseFilesOf } from "./case-files.js";
import { planBatch } from "./plan-batch.js";
import { type BatchPlan, foundBatch } from "./record.js";
import { newTally } from "./tally.js";

/** A request for a batch. Code in this process may also give cases that it has read, and results that it has saved. */
export interface BatchOrder extends Omit<BatchRequest, "cases" | "baseline"> {
  namespace: string;
  cases?: readonly unknown[] | AsyncIterable<PlacedCase>;
  baseline?: string | readonly CaseResult[];
  idempotencyKey?: string;
  /** The key that its runs are counted under. */
  keyId?: string;
}

/** Makes a batch whose cases have been admitted into an optimization, or refuses it. */
export type Conversion = (id: string, plan: BatchPlan) => Promise<Pick<BatchRow, "request" | "tally">>;

/** Queues a batch, or refuses it before it has cost anything. */
export async function startBatch(deps: BatchDeps, order: BatchOrder, convert?: Conversion): Promise<BatchRow> {
  const kind = convert ? "optimization" : "batch";
  const { batches, store } = deps;
  const { namespace, idempotencyKey: key } = order;
  const digest =
    key === undefined ? "" : await digestOfLargeValue({ ...order, kind, tokens: undefined, keyId: undefined });
  const earlier = () => (key === undefined ? undefined : earlierBatch(deps, namespace, key, digest));
  const repeated = await earlier();
  if (repeated) return repeated;

  const { plan, chains } = await planBatch(deps, namespace, order);
  plan.keyId = order.keyId;
  if (order.baseline === undefined) admitTokens(chains.chain.chain, order.tokens);
  const { cases, dataset } = await sourceOf(deps, order);
  const baseline =
    typeof order.baseline === "string"
      ? await storedBaseline(deps, namespace, order.baseline)
      : order.baseline && savedBaseline(order.baseline);

  const draft = { id: newId(), namespace, epoch: 0 };
  await batches.draft(draft.id, namespace, kind);
  try {
    const { total, haveExpected, seemScored } = await admitCases(cases, {
      ...{ plan, chains, baseline, reuse: order.reuse ?? true },
      keepFiles: caseFilesOf(deps, draft, chains.chain.chain),
      write: (rows) => deps.cases.add(draft.id, namespace, rows),
    });
    if (order.scorers && !haveExpected && chains.scorers.includes(undefined))
      throw new ChainyardError(
        "invalid_request",
        'No case has "expected", which match compares with. Add it, or give another scorer.',
      );
    // A misnamed `expected` must not turn an evaluation into a batch that pays.
    const wasMeantToScore = seemScored || Boolean(baseline?.scorers.length);
    if (!order.scorers && !haveExpected)
      Object.assign(plan, { scorers: [], allowsEffects: order.allow_effects ?? !wasMeantToScore });
    const compared = plan.scorers.map(({ name }) => baseline?.scorers.includes(name) ?? false);
    const warnings = plan.scorers
      .filter((_, index) => baseline && !compared[index])
      .map(({ name }) => ({
        code: "not_compared",
        message: `The baseline has no scores of "${name}" to compare with.`,
      }));
    const whole = { ...plan, dataset, baseline: typeof order.baseline === "string" ? order.baseline : undefined };
    const job = (await convert?.(draft.id, whole)) ?? {
      request: toJson(whole),
      tally: toJson({ ...newTally(total, compared), warnings: warnings.length > 0 ? warnings : undefined }),
    };
    const queuing = queueBatch({ ...draft, ...job }, order.tokens);
    const unmet = await store.database.commit(key === undefined ? [queuing] : [takeKey(draft, key, digest), queuing]);
    if (unmet) throw new ChainyardError("conflict", "The batch could not be queued. Send it again.");
  } catch (error) {
    // What this cannot remove, a sweep will.
    await batches.remove(draft).catch(() => {});
    // The same request may have been sent twice at once.
    const winner = await earlier();
    if (winner) return winner;
    throw error;
  }
  return foundBatch(await batches.get(draft.id), namespace, draft.id, kind);
}

async function sourceOf(
  { datasets }: BatchDeps,
  { namespace, cases, dataset }: BatchOrder,
): Promise<{ cases: AsyncIterable<PlacedCase>; dataset?: string }> {
  if (cases && dataset === undefined)
    return { cases: Symbol.asyncIterator in cases ? cases : casesOf(rowsOfList(cases)) };
  if (cases || dataset === undefined)
    throw new ChainyardError(
      "invalid_request",
      'A batch takes either "dataset" or "cases", and one of them is required.',
    );
  const { name, version } = await datasets.get(namespace, dataset);
  return { cases: datasets.cases(namespace, `${name}@${version}`), dataset: `${name}@${version}` };
}

async function earlierBatch(
  { batches }: BatchDeps,
  namespace: string,
  key: string,
  digest: string,
): Promise<BatchRow | undefined> {
  const row = await batches.withKey(namespace, key);
  if (!row) return undefined;
  if (timeOf(row.id) < Date.now() - keyLifeMs) return void (await batches.releaseKey(row.id));
  if (row.request_digest === digest) return row;
  throw keyConflict();
}
