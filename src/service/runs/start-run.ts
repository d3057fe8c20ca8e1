import { isLarge } from "../../base/bounded/json-size.js";
import { suspendable } from "../../base/bounded/suspension.js";
import { ChainyardError } from "../../base/errors.js";
import { admitTokens } from "../../chains/compiler/tokens.js";
import type { Runnable } from "../catalog/catalog.js";
import { withoutFiles } from "../files/admit-files.js";
import type { FileIntake } from "../files/file-intake.js";
import { joinConversation } from "../store/conversations.js";
import type { Statement } from "../store/database.js";
import { newId } from "../store/time-ids.js";
import { type Assignment, assign, insertionOf, requestFor } from "./assignment.js";
import { awaitTurn } from "./await-turn.js";
import type { ChatOrder } from "./chat-order.js";
import type { Client } from "./client.js";
import { withClientTools } from "./client-turn.js";
import type { Executor } from "./executor.js";
import { type Idempotency, idempotencyOf, runWithKey } from "./idempotency.js";
import { admitFilesOf } from "./order.js";
import type { RunRequest } from "./record.js";
import { foreignConversation, takeAsReply } from "./reply.js";
import { enqueue, type RunDeps } from "./run-deps.js";
import type { Started } from "./started.js";
import { packLargeRequest } from "./trace-appender.js";

/** Accepts a run, or refuses it before it has cost anything. It is on disk first if it reveals its id or claims something. */
export async function startRun(
  deps: RunDeps,
  executor: Executor,
  { offer, named, takeBack, ...given }: ChatOrder,
  client: Client,
): Promise<Started> {
  const idempotency = given.idempotencyKey === undefined ? undefined : await idempotencyOf(given, given.idempotencyKey);
  const repeat = () => idempotency && runWithKey(deps, given, idempotency);
  const repeated = idempotency && (await repeat());
  if (repeated) return repeated;

  if (given.key?.costLimits) await deps.keys.costLimits.requireLeft(given.key.costLimits);
  if (given.webhook) deps.webhooks.check(given.webhook, given.namespace);
  const conversation = given.conversation && (given.conversation.id ?? newId());
  const routed =
    (given.batch ?? given.replay)?.runnable ??
    (await deps.catalog.route(given.namespace, given.chain, given.user ?? conversation));
  const order = offer ? await withClientTools(deps, given, offer, routed.chain) : given;
  const runnable = (order.batch ?? order.replay)?.runnable ?? routed;
  // A copy of the reply may have been taken while this one was being read.
  const reply = async () => (await takeAsReply(deps, executor, order, runnable, idempotency)) ?? repeat();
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
    const replied = takeBack ? undefined : await reply();
    if (replied) return replied;
    throw refusal;
  }
  request.origin = client.origin;
  if (takeBack) executor.requireRoom();
  const replacing = (await takeBack?.()) ?? [];
  const turnDeadline = Date.now() + deps.limits.conversation_wait_ms;
  for (let hasWaited = false; ; hasWaited = true) {
    const assignment = { ...assign(deps, order, runnable, request, conversation), intake };
    if (isLarge(request)) assignment.packedRequest = await packLargeRequest(request, assignment.texts);
    const alongside = order.batch ? [order.batch.link(assignment.run.id)] : replacing;
    const started = await (order.response_mode === "background"
      ? queue(deps, assignment, idempotency, alongside)
      : execute(deps, executor, assignment, idempotency, alongside, runnable, order.response_mode === "streaming"));
    const outcome = started ?? (await repeat());
    if (outcome) return outcome;
    // A message answers only a question that had been asked when it came.
    const replied = hasWaited || takeBack ? undefined : await reply();
    if (replied) return replied;
    if (conversation !== undefined) await awaitTurn(deps, order.namespace, conversation, client, turnDeadline);
  }
}

async function queue(
  deps: RunDeps,
  assignment: Assignment,
  idempotency: Idempotency | undefined,
  alongside: Statement[],
): Promise<Started | undefined> {
  if (!(await insert(deps, assignment, idempotency, alongside))) return undefined;
  const { namespace, run } = assignment;
  enqueue(deps, run.id);
  return { namespace, run };
}

function execute(
  deps: RunDeps,
  executor: Executor,
  assignment: Assignment,
  idempotency: Idempotency | undefined,
  alongside: Statement[],
  { chain }: Runnable,
  streams: boolean,
): Started | Promise<Started | undefined> {
  executor.requireRoom();
  const { namespace, run, stored } = assignment;
  const begin = (): Started => ({ namespace, run, executing: executor.begin(assignment, chain, streams) });
  if (!stored) return begin();
  return executor.whileStarting(run.id, async () =>
    (await insert(deps, assignment, idempotency, alongside)) ? begin() : undefined,
  );
}

/** Says whether the run got its idempotency key and its conversation's turn. */
async function insert(
  { store }: RunDeps,
  assignment: Assignment,
  idempotency: Idempotency | undefined,
  alongside: Statement[],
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
    ...alongside,
    ...insertionOf(assignment, { idempotency, owner }),
  ]);
  if (unmet === "unlinked") throw new ChainyardError("conflict", "The batch has been stopped, or its case has a run.");
  if (unmet === "foreign") throw foreignConversation(conversation_id);
  return unmet === undefined;
}
