import type { CaseScore } from "../../../schemas/batch.js";
import type { Values } from "../../../schemas/json.js";
import { ChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { toRunError } from "../../chains/engine/entry.js";
import { Execution, type RunFacts } from "../../chains/engine/execution.js";
import { Journal } from "../../chains/engine/journal.js";
import type { Resources } from "../../chains/engine/resources.js";
import { executeChain } from "../../chains/execute-chain.js";
import type { Client } from "../runs/client.js";
import { asksNobody, scoreOf } from "./scorers.js";

/** A scorer that calls no model and makes no unsafe call costs nothing to run again after a crash, so it needs no stored run. */
export async function scoreInMemory(
  scorer: CheckedChain,
  inputs: Values,
  facts: RunFacts,
  resources: Resources,
  client: Client,
): Promise<CaseScore> {
  const journal = new Journal([], { durable: false, save: async () => {} }, resources.limits.run_journal_bytes);
  const execution = new Execution(facts, { resources, journal, streams: false });
  const stopWatching = client.onGone(() =>
    execution.abort(new ChainyardError("interrupted", "The batch was given up.")),
  );
  const outcome = await executeChain(scorer, inputs, execution).finally(stopWatching);
  if (outcome.status === "succeeded") return scoreOf(outcome, scorer);
  if (outcome.status === "failed" && outcome.error.code === "interrupted") throw outcome.error;
  return { error: toRunError(outcome.status === "failed" ? outcome.error : asksNobody(undefined)) };
}
