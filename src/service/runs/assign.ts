import type { Run } from "../../../schemas/run.js";
import { tokensFor } from "../../chains/compiler/tokens.js";
import { LongTexts } from "../../chains/engine/long-texts.js";
import { usageOf } from "../../chains/engine/spending.js";
import type { Runnable } from "../catalog/catalog.js";
import type { AdmittedParts } from "../files/admit-files.js";
import { newId, timeOf } from "../store/time-ids.js";
import type { ChatOrder } from "./chat-order.js";
import { inputsOf, type RunOrder } from "./order.js";
import type { RunRequest } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import type { Assignment } from "./run-writer.js";

/** What is kept of an order. It throws where the inputs or the vars do not fit the chain. */
export function requestFor(order: ChatOrder, admitted: AdmittedParts, { chain, spec }: Runnable): RunRequest {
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

/** A new run, with its id. */
export function assign(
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
