import type { RunFile } from "../../../schemas/file.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";
import type { CostLimit } from "../../../schemas/rights.js";
import type { Run } from "../../../schemas/run.js";
import type { Budget, Tokens, Webhook } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { fromLongJson } from "../../base/text/parse-data.js";
import type { ClientTurn } from "../../chains/engine/client-tools.js";
import type { BatchFacts, RunFacts } from "../../chains/engine/execution.js";
import type { ReplayRules } from "../../chains/engine/recording.js";
import type { RunRow } from "../store/runs.js";
import type { Origin } from "../telemetry/subject.js";
import type { Threads } from "./history.js";

/** All that is needed to execute a run again. It is stored as JSON, so its fields are a stored format. */
export interface RunRequest {
  inputs: Values;
  vars?: Values;
  budget?: Budget;
  /** Its key's, as they were when it started. */
  costLimits?: readonly CostLimit[];
  webhook?: Webhook;
  origin?: Origin;
  /** An inline spec, with its refs pinned. */
  spec?: Values;
  /** What the user said, in a conversation. */
  message?: string;
  files?: RunFile[];
  /** History and system text that the caller brought, in place of a conversation's. */
  history?: Threads;
  system?: string;
  /** The caller's own tools, and their results so far. */
  client?: ClientTurn;
  showsActions?: boolean;
  /** The state that a replay's recorded run found. */
  state?: Values;
  batch?: BatchFacts;
  /** A replay's templates see the first run's identity and date, so that its calls can come out identical. */
  replay?: ReplayRules & { as: RunFacts["run"] };
}

/** The row's own status is the truth: a run is queued and claimed without its JSON being written again. */
export async function runOf({ run, status, hold, feedback }: RunRow): Promise<Run> {
  const stored = await fromLongJson<Run>(run);
  if (feedback !== null) stored.feedback = fromJson(feedback);
  if (hold !== null)
    return { ...stored, status, text: undefined, waiting_for: undefined, warnings: [{ code: "held", message: hold }] };
  if (stored.status !== status) return { ...stored, status, text: undefined, waiting_for: undefined };
  // The first release knew only approvals, and stored no type.
  for (const pending of stored.waiting_for ?? []) pending.type ??= "approval";
  return stored;
}

/** What templates read as `run`. A field that has no value is absent, so that `has` can tell. */
export function runIdentityOf({ id, user, conversation_id }: Run): RunFacts["run"] {
  const identity: RunFacts["run"] = { id };
  if (user !== undefined) identity.user = user;
  if (conversation_id !== undefined) identity.conversation_id = conversation_id;
  return identity;
}

export function tokensOf({ tokens }: { tokens: string | null }): Tokens | undefined {
  return tokens === null ? undefined : fromJson(tokens);
}

/** A row is only ever shown to its own namespace. */
export function found<Row extends RunRow>(row: Row | undefined, namespace: string, id: string): Row {
  if (row?.namespace === namespace) return row;
  throw noSuchRun(id);
}

export function noSuchRun(id: string): ChainyardError {
  return new ChainyardError("not_found", `There is no run "${id}" in this namespace.`);
}
