import { isDeepStrictEqual } from "node:util";
import { parseChainRef } from "../../../schemas/names.js";
import type { Rights } from "../../../schemas/rights.js";
import type { Run } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { readCallId } from "../../chains/engine/client-tools.js";
import type { ChatOrder, ToolOffer } from "./chat-order.js";
import { runOf } from "./record.js";
import { replayOrder } from "./replay-order.js";
import type { RunDeps } from "./run-deps.js";

/** The order for a request with tools. One that answers an earlier run's calls goes on from what that run recorded. */
export async function withClientTools(
  deps: RunDeps,
  order: ChatOrder,
  offer: ToolOffer,
  chain: CheckedChain,
): Promise<ChatOrder> {
  if (!chain.takesClientTools) {
    offer.decline();
    return order;
  }
  const { request, asked, reported, answers } = offer.read();
  const [call] = (answers?.callIds ?? []).flatMap((id) => readCallId(id) ?? []);
  const earlier = call && !answers?.hasFiles && (await earlierRun(deps, order, call.runId));
  if (!answers || !earlier) {
    if (call?.afterEffects) throw cannotGoOn(answers?.hasFiles);
    return { ...order, ...asked, client: { requests: [request], reported } };
  }

  const { calls, again } = earlier;
  const results = calls.map(({ id }) => {
    const result = answers.results.get(id);
    if (result === undefined) throw new ChainyardError("invalid_request", `The tool call "${id}" has no result.`);
    return [readCallId(id)?.key, result];
  });
  const next = { ...request, results: Object.fromEntries(results), said: answers.said };
  const client = { ...again.client, requests: [...(again.client?.requests ?? []), next] };
  return { ...order, message: undefined, files: undefined, ...again, chain: order.chain, client };
}

/** Who names an earlier run in a request. */
export interface Owner {
  chain: string;
  user: string | undefined;
  key: Rights | undefined;
}

/** The run, if it is of this chain and this user, the key may read it, and its content is kept. */
export async function runOfOwner(
  deps: RunDeps,
  namespace: string,
  id: string,
  { chain, user, key }: Owner,
): Promise<Run | undefined> {
  const row = await deps.runs.get(id);
  const run = row?.namespace === namespace ? await runOf(row) : undefined;
  if (!run || run.store === false || run.user !== user || run.chain?.name !== parseChainRef(chain).name)
    return undefined;
  return !key || key.user !== undefined || key.scopes.includes("read") || run.key_id === key.id ? run : undefined;
}

/** The run that made these calls for this very caller, and the order that goes over it again. */
async function earlierRun(deps: RunDeps, { namespace, chain, user, key, vars = {} }: ChatOrder, id: string) {
  const calls = (await runOfOwner(deps, namespace, id, { chain: String(chain), user, key }))?.tool_calls;
  const again = calls && (await replayOrder(deps, namespace, id, { offline: true, continues: true }));
  return again && isDeepStrictEqual(again.vars ?? {}, vars) ? { calls, again } : undefined;
}

function cannotGoOn(hasFiles = false): ChainyardError {
  const why = hasFiles
    ? "a file cannot follow its tools' results. Send the file once it has answered"
    : "it is no longer stored, or is not of this chain, key, user and vars. Send a new message without these tool calls";
  const message = `The run that called these tools had made an unsafe call, so only it can go on, but ${why}.`;
  return new ChainyardError("conflict", message, { hadEffects: true });
}
