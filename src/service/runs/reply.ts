import type { RunFile } from "../../../schemas/file.js";
import type { Webhook } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { decideApproval, openAskOf } from "../../chains/decide-approval.js";
import { LongTexts } from "../../chains/engine/long-texts.js";
import type { Runnable } from "../catalog/catalog.js";
import { admitReply } from "../keys/admit-order.js";
import { joinConversation } from "../store/conversations.js";
import type { Statement } from "../store/database.js";
import { claimReplyKey } from "../store/idempotency-keys.js";
import { saveRequest } from "../store/run-writes.js";
import type { RunRow, WholeRunRow } from "../store/runs.js";
import { answerStatements } from "./approvals.js";
import type { Executor } from "./executor.js";
import { type Idempotency, keyLifeMs } from "./idempotency.js";
import { admitFilesOf, type RunOrder } from "./order.js";
import { readRequest, readRun, readTrace, type Trace } from "./read-run.js";
import { runOf } from "./record.js";
import { enqueue, type RunDeps } from "./run-deps.js";
import type { Started } from "./started.js";
import { packRequest } from "./trace-appender.js";
import { messagesTo } from "./turns.js";

/**
 * Takes a message as the reply to the question that its conversation's run has asked, and has that run go on. A message
 * that is the reply which the run is already working on joins it. Any other message gives nothing, and is a new turn.
 */
export async function takeAsReply(
  deps: RunDeps,
  executor: Executor,
  order: RunOrder,
  { stored, chain }: Runnable,
  idempotency: Idempotency | undefined,
): Promise<Started | undefined> {
  const { namespace, message = "", user } = order;
  const conversation = order.conversation?.id;
  const holder = conversation === undefined ? undefined : await deps.runs.unfinishedIn(namespace, conversation);
  const row = holder && (await deps.runs.whole(holder.id));
  if (conversation === undefined || !row || (row.status !== "waiting" && row.answers === 0)) return undefined;

  const joining = joinConversation(namespace, conversation, stored?.name ?? "", user, row.id, message);
  const run = await runOf(row);
  if (run.user === user && (order.key?.vars || order.store === false))
    admitReply(order, run, (await readRequest(deps, row)).vars);
  const trace = await readTrace(deps, row);
  const question = row.status === "waiting" ? openAskOf(trace) : undefined;
  const admitFiles = () => admitFilesOf(deps, { ...order, inputs: undefined }, chain);
  const isLastReply = async ({ entries }: Trace) => {
    const last = messagesTo({}, entries).slice(1).at(-1);
    if (last?.input !== message) return false;
    return !order.files?.length || digestsOf((await admitFiles()).files) === digestsOf(last.files);
  };
  if (!question) {
    // A question with its answer, in a row that still waits, was answered between the two reads.
    const isWorking = row.status !== "waiting" || trace.questions.some(({ request }) => request.type === "ask");
    const isRepeat = isWorking && (await isLastReply(trace));
    return isRepeat && (await deps.store.database.commit([joining])) === undefined ? goingOn(deps, row) : undefined;
  }

  const inBackground = order.response_mode === "background";
  if (!inBackground) executor.requireRoom();
  const { files, intake } = await admitFiles();
  const answered = decideApproval(trace, { id: question.id, outputs: { output: message } }, undefined);
  if (answered.reply && files) answered.reply.files = files;
  const unmet = await deps.store.database.commit([
    joining,
    ...answerStatements(row, answered, order.tokens),
    ...(order.webhook ? await withWebhook(deps, row, order.webhook) : []),
    ...(intake?.keepFor({ namespace, by: "run_id", id: row.id }) ?? []),
    ...(idempotency ? [claimReplyKey(namespace, idempotency, row.id, Date.now() - keyLifeMs)] : []),
  ]);
  if (unmet === "foreign") throw foreignConversation(conversation);
  if (unmet === undefined) {
    // Its caller is waiting, so it does not queue behind background work.
    if (inBackground) enqueue(deps, row.id);
    else executor.executeQueued(row.id, { background: false }).catch(() => enqueue(deps, row.id));
    return { ...(await goingOn(deps, row, trace.epoch)), isReply: true };
  }
  const now = await deps.runs.whole(row.id);
  const wasTheSame = now && (await isLastReply(await readTrace(deps, now)));
  return wasTheSame ? goingOn(deps, row, trace.epoch) : undefined;
}

/** A reply's webhook takes the place of the one that its run has. */
async function withWebhook(deps: RunDeps, row: WholeRunRow, webhook: Webhook): Promise<Statement[]> {
  const request = { ...(await readRequest(deps, row)), webhook };
  const [packed, storingTexts] = packRequest({ namespace: row.namespace, run: row.id }, request, new LongTexts());
  return [saveRequest(row.id, packed), ...storingTexts];
}

function digestsOf(files: RunFile[] = []): string {
  return files.map(({ sha256 }) => sha256).join();
}

export function foreignConversation(id: string | undefined): ChainyardError {
  return new ChainyardError("not_found", `There is no conversation "${id}" of this chain and this user.`);
}

/** `askedIn` is the execution that asked, whose text is the question and no part of what follows. */
async function goingOn(
  deps: RunDeps,
  row: RunRow,
  askedIn = row.status === "running" ? 0 : row.epoch,
): Promise<Started> {
  const run = await readRun(deps, { ...row, status: row.status === "waiting" ? "queued" : row.status });
  return { namespace: row.namespace, run, firstEpoch: askedIn + 1 };
}
