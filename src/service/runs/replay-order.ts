import { isAtRest } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import type { ReplayRules } from "../../chains/engine/recording.js";
import type { ChatOrder } from "./chat-order.js";
import { readRequest, readTrace } from "./read-run.js";
import { found, runIdentityOf, runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { requireStored } from "./unstored.js";

/** The order that runs a recorded run again: the same inputs, vars and history, and no conversation. */
export async function replayOrder(
  deps: RunDeps,
  namespace: string,
  id: string,
  { chain, ...rules }: ReplayRules & { chain?: string },
): Promise<ChatOrder> {
  const { runs, catalog } = deps;
  const row = found(await runs.whole(id), namespace, id);
  if (!isAtRest(row.status))
    throw new ChainyardError("conflict", `The run is still ${row.status}. Replay it once it has ended.`);
  const [run, request] = [await runOf(row), await readRequest(deps, row)];
  requireStored(run);
  const runnable = await (chain === undefined
    ? catalog.reopen(namespace, { stored: run.chain, spec: request.spec })
    : catalog.runnable(namespace, chain));
  const trace = await readTrace(deps, row);
  return {
    namespace,
    chain: chain ?? "",
    inputs: request.inputs,
    files: request.files,
    vars: request.vars,
    user: run.user,
    history: trace.history ?? request.history,
    state: trace.state ?? request.state,
    system: request.system,
    client: request.client,
    replay: { of: id, runnable, rules: { ...rules, as: request.replay?.as ?? runIdentityOf(run) } },
  };
}
