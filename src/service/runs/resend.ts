import { parseChainRef } from "../../../schemas/names.js";
import { hasEnded, type Run } from "../../../schemas/run.js";
import { digestOfValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { replaceTurns, saveState } from "../store/conversations.js";
import type { ChatOrder, NamedMessage } from "./chat-order.js";
import { readOutline, readRun } from "./read-run.js";
import { runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import type { Started } from "./started.js";

const mostReplaced = 100;

/**
 * Gives the run that has this message already, or the order for a new one. A new answer takes the place of the old one
 * and of the turns after it, unless one of those made an unsafe call, which the conversation must not forget or repeat.
 */
export async function placeMessage(
  deps: RunDeps,
  order: ChatOrder,
  { id, digest, regenerate }: NamedMessage,
  stop: (runId: string) => Promise<Run>,
): Promise<ChatOrder | Started> {
  const { namespace, user } = order;
  const conversation = order.conversation?.id ?? "";
  const { name: chain } = parseChainRef(String(order.chain));
  const selection = { conversation, chain, user };
  const [row] = (await deps.runs.list(namespace, { ...selection, metadata: [["ui_message_id", id]] }, 1)).rows;
  const earlier = row && (await runOf(row)).user === user ? await readRun(deps, row) : undefined;
  const anew: ChatOrder = {
    ...order,
    metadata: { ...order.metadata, ui_message_id: id, ui_message_digest: digest },
    // It catches a repeat that comes at once, and one of a reply to a question, which has no run of its own.
    idempotencyKey: `\u001f${digestOfValue([selection, id, digest, earlier?.id])}`,
  };
  if (!earlier) return anew;

  const isSame = earlier.store !== false && earlier.metadata?.ui_message_digest === digest;
  if (isSame && (earlier.had_effects || (!regenerate && !earlier.error))) return { namespace, run: earlier };
  return { ...anew, takeBack: await planTakingBack(deps, namespace, conversation, earlier.id, stop) };
}

/** What takes a run's turns, and all later ones, out of the conversation, with what they remembered. */
async function planTakingBack(
  deps: RunDeps,
  namespace: string,
  conversation: string,
  first: string,
  stop: (runId: string) => Promise<Run>,
): Promise<ChatOrder["takeBack"]> {
  const { rows } = await deps.runs.list(namespace, { conversation }, mostReplaced);
  const runs = await Promise.all(rows.filter(({ id }) => id >= first).map(runOf));
  const [last] = runs;
  if (!last || runs.at(-1)?.id !== first)
    throw new ChainyardError("conflict", "That message is too far back to be answered anew. Send a new one.");
  for (const run of runs) refuseEffects(run);

  return async () => {
    if (!hasEnded(last.status)) refuseEffects(await stop(last.id));
    const row = await deps.runs.whole(first);
    const state = row && (await readOutline(deps, row)).state;
    return [
      replaceTurns(namespace, conversation, first, last.id),
      ...(state ? [saveState(namespace, conversation, state)] : []),
    ];
  };
}

function refuseEffects({ id, had_effects }: Run): void {
  if (!had_effects) return;
  const message = "That message, or one after it, led to an unsafe call, which cannot be taken back. Send a new one.";
  throw new ChainyardError("conflict", message, { runId: id, hadEffects: true });
}
