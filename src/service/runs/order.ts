import type { Values } from "../../../schemas/json.js";
import type { Rights } from "../../../schemas/rights.js";
import type { RunOptions } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { inputNames, mainInputOf } from "../../chains/compiler/required-inputs.js";
import { holdsFiles } from "../../chains/json-schema/file-type.js";
import type { Runnable } from "../catalog/catalog.js";
import type { GivenParts } from "../files/admit-files.js";
import { type AdmittedParts, admitFiles } from "../files/admit-files.js";
import type { FileDeps } from "../files/run-files.js";
import type { Statement } from "../store/database.js";
import type { RunRequest } from "./record.js";

/** A caller's request for a run, in whichever protocol it came. */
export interface RunOrder extends RunOptions {
  namespace: string;
  /** A ref, or an inline spec. */
  chain: string | Values;
  inputs?: Values;
  /** Goes to the chain's main input. */
  message?: string;
  /** Attached to the message. */
  files?: GivenParts["files"];
  /** More of them, which were uploaded to its conversation. A repeat of the request finds them sent. */
  uploaded?: GivenParts["files"];
  /** Makes the run a turn in a conversation, which is a new one where there is no id. */
  conversation?: { id?: string };
  /** For a caller that keeps the history itself. */
  history?: GivenParts["history"];
  system?: string;
  /** The state that a replay's recorded run found. */
  state?: Values;
  idempotencyKey?: string;
  /** The key that has admitted it. */
  key?: Rights;
  replay?: { of: string; runnable: Runnable; rules: RunRequest["replay"] };
  /** Makes it a batch's run. `link` is a condition of the commit that stores it. */
  batch?: { id: string; runnable: Runnable; facts: RunRequest["batch"]; link(runId: string): Statement };
}

/** The order's inputs with its message among them. A chain that takes no input at all has no use for the message. */
export function inputsOf({ inputs = {}, message }: Pick<RunOrder, "inputs" | "message">, chain: CheckedChain): Values {
  if (message === undefined) return inputs;
  const names = inputNames(chain.requirements);
  const isGiven = (name: string) => Object.hasOwn(inputs, name);
  const open = names.filter((name) => !isGiven(name));
  const isFile = (name: string) => holdsFiles(chain.requirements.get(name)?.schema ?? {});
  // Its files have filled the inputs that there are, or its main one.
  if (isFile("input") ? isGiven("input") : open.length === 0 && names.some(isFile)) {
    const required = open.filter((name) => chain.requirements.get(name)?.presence === "always");
    return required.length === 1 ? { ...inputs, [String(required[0])]: message } : inputs;
  }
  const main = mainInputOf(chain.requirements, isGiven) ?? (open.length === 1 ? open[0] : undefined);
  if (main !== undefined) return { ...inputs, [main]: message };
  if (names.length === 0) return inputs;
  const required = inputNames(chain.requirements, "always").filter((name) => !isGiven(name));
  throw new ChainyardError(
    required.length > 0 ? "missing_input" : "invalid_input",
    `The message has no one input to go to: the chain takes ${names.join(", ")}, and none is called "input". Send all but one of them in inputs.`,
  );
}

export function admitFilesOf(deps: FileDeps, order: RunOrder, chain: CheckedChain): Promise<AdmittedParts> {
  const { namespace, user, key, batch, replay } = order;
  // A replay names the files of a run that its key may read.
  const confined = key?.user !== undefined && !replay;
  const needsIds = confined || (key !== undefined && !key.scopes.includes("read") && !replay && !batch);
  const options = { defaultModel: batch?.facts?.defaultModel, trusted: replay?.rules?.offline };
  return admitFiles(deps, { namespace, user, confined, needsIds }, order, chain, options);
}
