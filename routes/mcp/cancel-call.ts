import { setTimeout as sleep } from "node:timers/promises";
import { isSpecType, type RequestId } from "@modelcontextprotocol/server";
import { digestOfValue } from "../../src/base/digest.js";
import { hasCode } from "../../src/base/errors.js";
import type { Runs } from "../../src/service/runs/runs.js";
import type { Caller } from "../platform/caller.js";

// Before the 2026 revision a client cancels a call with a second request, which may reach another replica. So the run
// carries a mark in its metadata, by which any replica finds it. Since then, a client cancels by hanging up.

/** A cancel may overtake its call, whose run is then not on disk yet. */
const overtakenMs = 250;

export function markOf({ rights }: Caller, session: string, requestId: RequestId): Record<string, string> {
  return { mcp_call: digestOfValue([rights.id, session, requestId]) };
}

/** Cancels the run of the call that this message withdraws, if it is such a message. */
export async function cancelCall(runs: Runs, caller: Caller, session: string, message: unknown): Promise<void> {
  const requestId = isSpecType.CancelledNotification(message) ? message.params.requestId : undefined;
  if (requestId === undefined) return;
  const mark = Object.entries(markOf(caller, session, requestId));
  const find = async () => (await runs.list(caller.namespace, { limit: 1, status: "running" }, mark)).data[0];
  const run = (await find()) ?? (await sleep(overtakenMs).then(find));
  if (!run || run.key_id !== caller.rights.id) return;
  await runs.cancel(caller.namespace, run.id).catch((error: unknown) => {
    const hasEnded = hasCode(error, "conflict") || hasCode(error, "not_found");
    if (!hasEnded) throw error;
  });
}
