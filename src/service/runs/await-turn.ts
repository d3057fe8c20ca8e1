import { ChainyardError } from "../../base/errors.js";
import type { Client } from "./client.js";
import { cancelled } from "./executor.js";
import { runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";

/** Returns once the run that has the conversation's turn has ended. Another may then take the turn first. */
export async function awaitTurn(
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
      const hasAsked = (await runOf(now)).text !== undefined;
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
