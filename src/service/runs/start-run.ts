import type { Run } from "../../../schemas/run.js";
import { suspendable } from "../../base/bounded/suspension.js";
import { ChainyardError } from "../../base/errors.js";
import { admitTokens, tokensFor } from "../../chains/compiler/tokens.js";
import { LongTexts } from "../../chains/engine/long-texts.js";
import { usageOf } from "../../chains/engine/spending.js";
import type { Runnable } from "../catalog/catalog.js";
import { type AdmittedParts, withoutFiles } from "../files/admit-files.js";
import type { FileIntake } from "../files/file-intake.js";
import { joinConversation } from "../store/conversations.js";
import type { Statement } from "../store/database.js";
import { type NewRun, releaseKey } from "../store/run-writes.js";
import { newId, timeOf } from "../store/time-ids.js";
import type { ChatOrder } from "./chat-order.js";
import type { Client } from "./client.js";
import { withClientTools } from "./client-turn.js";
import { cancelled, type Executor } from "./executor.js";
import { admitFilesOf, idempotencyOf, inputsOf, type RunOrder } from "./order.js";
import { readRun } from "./read-run.js";
import { type RunRequest, runOf } from "./record.js";
import { foreignConversation, takeAsReply } from "./reply.js";
import { enqueue, type RunDeps } from "./run-deps.js";
import { type Assignment, insertionOf } from "./run-writer.js";
import type { Started } from "./started.js";

type Idempotency = NewRun["idempotency"];

export const keyLifeMs = 24 * 60 * 60 * 1000;

/** Accepts a run, or refuses it before it has cost anything. It is on disk first if it reveals its id or claims something. */
export async function startRun(
  deps: RunDeps,
  executor: Executor,
  { offer, named, ...given }: ChatOrder,
  client: Client,
): Promise<Started> {
  const idempotency = idempotencyOf(given);
  const repeated = idempotency && (await earlierRun(deps, given, idempotency));
  if (repeated) return repeated;

  if (given.key?.costLimits) await deps.keys.costLimits.requireLeft(given.key.costLimits);
  if (given.webhook) deps.webhooks.check(given.webhook, given.namespace);
  const conversation = given.conversation && (given.conversation.id ?? newId());
  const routed =
    (given.batch ?? given.replay)?.runnable ??
    (await deps.catalog.route(given.namespace, given.chain, given.user ?? conversation));
  const order = offer ? await withClientTools(deps, given, offer, routed.chain) : given;
  const runnable = (order.batch ?? order.replay)?.runnable ?? routed;
  const reply = () => takeAsReply(deps, executor, order, runnable, idempotency);
  let request: RunRequest;
  let intake: FileIntake | undefined;
  try {
    const admitted = withoutFiles(order, runnable.chain) ?? (await admitFilesOf(deps, order, runnable.chain));
    intake = admitted.intake;
    request = await suspendable(() => requestFor(order, admitted, runnable));
    // A replay may never come to a call that needs a token.
    if (!order.replay) admitTokens(runnable.chain, order.tokens);
  } catch (refusal) {
    // A reply needs none of what a new run would: its run has that already.
    const replied = await reply();
    if (replied) return replied;
    throw refusal;
  }
  request.origin = client.origin;
  const turnDeadline = Date.now() + deps.limits.conversation_wait_ms;
  for (let hasWaited = false; ; hasWaited = true) {
    const assignment = { ...assign(deps, order, runnable, request, conversation), intake };
    const started = await (order.response_mode === "background"
      ? queue(deps, assignment, idempotency, order.batch?.link(assignment.run.id))
      : execute(deps, executor, assignment, idempotency, runnable, order.response_mode === "streaming"));
    const outcome = started ?? (idempotency && (await earlierRun(deps, order, idempotency)));
    if (outcome) return outcome;
    // A message answers only a question that had been asked when it came.
    const replied = hasWaited ? undefined : await reply();
    if (replied) return replied;
    if (conversation !== undefined) await awaitTurn(deps, order.namespace, conversation, client, turnDeadline);
  }
}

async function queue(
  deps: RunDeps,
  assignment: Assignment,
  idempotency: Idempotency,
  link?: Statement,
): Promise<Started | undefined> {
  if (!(await insert(deps, assignment, idempotency, link))) return undefined;
  const { namespace, run } = assignment;
  enqueue(deps, run.id);
  return { namespace, run };
}

function execute(
  deps: RunDeps,
  executor: Executor,
  assignment: Assignment,
  idempotency: Idempotency,
  { chain }: Runnable,
  streams: boolean,
): Started | Promise<Started | undefined> {
  executor.requireRoom();
  const { namespace, run, stored } = assignment;
  const begin = (): Started => ({ namespace, run, executing: executor.begin(assignment, chain, streams) });
  if (!stored) return begin();
  return executor.whileStarting(run.id, async () =>
    (await insert(deps, assignment, idempotency)) ? begin() : undefined,
  );
}

function requestFor(order: ChatOrder, admitted: AdmittedParts, { chain, spec }: Runnable): RunRequest {
  const { vars, budget, webhook, message, system } = order;
  const { files, history } = admitted;
  // All of the caller's inputs are kept, since a replay on another version may take more of them.
  const inputs = inputsOf({ inputs: admitted.inputs, message }, chain);
  chain.admit(inputs, vars ?? {});
  return {
    inputs,
    vars,
    budget,
    costLimits: order.key?.costLimits,
    webhook,
    spec,
    message,
    files,
    history,
    system,
    client: order.client,
    showsActions: order.showsActions,
    state: order.state,
    replay: order.replay?.rules,
    batch: order.batch?.facts,
  };
}

function assign(
  deps: RunDeps,
  order: RunOrder,
  { stored, chain }: Runnable,
  request: RunRequest,
  conversation: string | undefined,
): Assignment {
  const id = newId();
  const inBackground = order.response_mode === "background";
  const durable = inBackground || order.idempotencyKey !== undefined;
  // Another replica can erase a user only where it can see that user's runs.
  const isErasableElsewhere = order.user !== undefined && deps.store.database.dialect === "postgres";
  const run: Run = {
    id,
    chain: stored,
    status: inBackground ? "queued" : "running",
    conversation_id: conversation,
    user: order.user,
    key_id: order.key?.id,
    metadata: order.metadata,
    store: order.store === false ? false : undefined,
    batch_id: order.batch?.id,
    replay_of: order.replay?.of,
    usage: usageOf([]),
    created_at: new Date(timeOf(id)).toISOString(),
  };
  return {
    namespace: order.namespace,
    run,
    request,
    tokens: tokensFor(chain, order.tokens),
    epoch: inBackground ? 0 : 1,
    durable,
    stored: durable || order.response_mode === "streaming" || conversation !== undefined || isErasableElsewhere,
    texts: new LongTexts(),
    entries: [],
    activeMs: 0,
    answers: 0,
  };
}

/** Says whether the run got its idempotency key and its conversation's turn. */
async function insert(
  { store }: RunDeps,
  assignment: Assignment,
  idempotency: Idempotency,
  link?: Statement,
): Promise<boolean> {
  const { id, chain, user, status, conversation_id } = assignment.run;
  const owner = status === "running" ? store.cluster.replica : undefined;
  const joining =
    conversation_id === undefined
      ? []
      : [
          joinConversation(
            assignment.namespace,
            conversation_id,
            chain?.name ?? "",
            user,
            id,
            assignment.run.store === false ? undefined : (assignment.request.message ?? ""),
          ),
        ];
  const unmet = await store.database.commit([
    ...joining,
    ...(link ? [link] : []),
    ...insertionOf(assignment, { idempotency, owner }),
  ]);
  if (unmet === "unlinked") throw new ChainyardError("conflict", "The batch has been stopped, or its case has a run.");
  if (unmet === "foreign") throw foreignConversation(conversation_id);
  return unmet === undefined;
}

async function earlierRun(
  deps: RunDeps,
  { namespace, conversation }: RunOrder,
  { key, digest }: NonNullable<Idempotency>,
): Promise<Started | undefined> {
  const row = await deps.runs.withKey(namespace, key);
  if (!row) return conversation?.id === undefined ? undefined : earlierReply(deps, namespace, key, digest);
  if (timeOf(row.id) < Date.now() - keyLifeMs) {
    await deps.store.database.commit([releaseKey(row.id)]);
    return undefined;
  }
  if (row.request_digest === digest) return { namespace, run: await readRun(deps, row) };
  throw keyConflict();
}

async function earlierReply(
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

/** Returns once the run that has the conversation's turn has ended. Another may then take the turn first. */
async function awaitTurn(
  deps: RunDeps,
  namespace: string,
  conversation: string,
  client: Client,
  deadline: number,
): Promise<void> {
  const holder = await deps.runs.unfinishedIn(namespace, conversation);
  if (!holder) return;
  const busy = (why: string) => new ChainyardError("conversation_busy", `The conversation's run ${holder.id} ${why}.`);
  const isFree = await deps.changes.until(holder.id, client, deadline, async () => {
    const now = await deps.runs.unfinishedIn(namespace, conversation);
    if (now?.id !== holder.id) return true;
    if (now.status === "waiting") {
      const hasAsked = runOf(now).text !== undefined;
      throw busy(
        hasAsked
          ? "has since asked a question. Read it, and send the reply"
          : "waits for an approval. Answer it or cancel it first",
      );
    }
    return undefined;
  });
  if (client.gone) throw cancelled("its caller hung up");
  if (!isFree) throw busy(`did not end within limits.conversation_wait_ms (${deps.limits.conversation_wait_ms})`);
}
