import { toJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run, type RunStatus } from "../../../schemas/run.js";
import type { Tokens } from "../../../schemas/run-request.js";
import { tokensFor } from "../../chains/compiler/tokens.js";
import type { Entry } from "../../chains/engine/entry.js";
import { LongTexts, type Packed } from "../../chains/engine/long-texts.js";
import { usageOf } from "../../chains/engine/spending.js";
import type { Runnable } from "../catalog/catalog.js";
import type { AdmittedParts } from "../files/admit-files.js";
import type { FileIntake } from "../files/file-intake.js";
import type { Statement } from "../store/database.js";
import { insertRun, type NewRun, saveTokens } from "../store/run-writes.js";
import { newId, timeOf } from "../store/time-ids.js";
import { noteUndelivered } from "../store/undelivered-runs.js";
import type { ChatOrder } from "./chat-order.js";
import { inputsOf, type RunOrder } from "./order.js";
import type { Trace } from "./read-run.js";
import type { RunRequest } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { packRequest } from "./trace-appender.js";

/** A run that this process is about to execute. */
export interface Assignment {
  namespace: string;
  run: Run;
  request: RunRequest;
  /** Given for a large request. */
  packedRequest?: Packed;
  /** They are stored only for a run that another execution may take up. */
  tokens?: Tokens;
  /** The files that its request named, until its row holds them. */
  intake?: FileIntake;
  epoch: number;
  durable: boolean;
  /** No caller is waiting for it. */
  background?: boolean;
  /** Whether it has a row yet. A plain blocking run gets one only at its end. */
  stored: boolean;
  texts: LongTexts;
  /** What its earlier executions saved, and the entries of theirs that it goes on from. */
  earlier?: Trace;
  entries: Entry[];
  activeMs: number;
  answers: number;
}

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

/** The statements that first write a run. */
export function insertionOf(
  { namespace, run, request, tokens, intake, epoch, durable, texts, packedRequest }: Assignment,
  more: Partial<Pick<NewRun, "run" | "idempotency" | "owner" | "trace" | "usage">>,
): Statement[] {
  const [packed, storingTexts] = packRequest({ namespace, run: run.id }, request, texts, packedRequest);
  const inserting = insertRun({
    id: run.id,
    namespace,
    // The service sets only these.
    status: run.status as RunStatus,
    chain: run.chain,
    user: run.user,
    key: run.key_id,
    conversation: run.conversation_id,
    batch: run.batch_id,
    metadata: run.metadata,
    durable,
    epoch,
    run: more.run ?? toJson(run),
    request: packed,
    idempotency: more.idempotency,
    owner: more.owner,
    trace: more.trace,
    usage: more.usage,
  });
  const keepingFiles = intake?.keepFor({ namespace, by: "run_id", id: run.id }) ?? [];
  return [
    ...inserting,
    ...(run.store === false && !hasEnded(run.status) ? [noteUndelivered(run.id)] : []),
    ...storingTexts,
    ...keepingFiles,
    ...(durable && tokens ? [saveTokens(run.id, tokens)] : []),
  ];
}
