import type { CaseScore } from "../../../schemas/batch.js";
import type { Case } from "../../../schemas/dataset.js";
import { asText, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Run } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { describeValue } from "../../chains/json-schema/json-types.js";
import { ballotOf } from "../../chains/kinds/comparison/vote.js";
import { typedValues } from "../datasets/typed-case.js";

type Answer = Pick<Run, "text" | "outputs">;

/** What a scorer gets besides the case's inputs. */
export const scorerInputNames = ["output", "outputs", "expected"];

/** A run keeps its main output only as text. This is the value that it was written from. */
export function mainOutputOf({ text = "", outputs = {} }: Answer, { outputShape }: CheckedChain): unknown {
  if (outputShape.mainName !== undefined) return outputs[outputShape.mainName] ?? null;
  const found = Object.values(outputs).find((value) => asText(value) === text);
  if (found !== undefined) return found;
  return text === toJson(outputs) ? outputs : text;
}

export function scorerInputs(
  { inputs, expected }: Case,
  output: unknown,
  outputs: Values,
  scorer: CheckedChain,
): Values {
  const given = { ...inputs, output, outputs, ...(expected !== undefined && { expected }) };
  return typedValues(given, (name) => scorer.requirements.get(name)?.schema);
}

/** The score in what a scorer gave: its output `score`, or else its main output. */
export function scoreOf(ended: Answer & Pick<Run, "error">, scorer: CheckedChain): CaseScore {
  const { outputs = {}, error } = ended;
  if (error) return { error };
  const given = Object.hasOwn(outputs, "score") ? outputs.score : mainOutputOf(ended, scorer);
  const reason = outputs.reason === undefined || outputs.reason === null ? undefined : asText(outputs.reason);
  const score = numberIn(given);
  if (score >= 0 && score <= 1) return { score, reason };
  const message = `A score is true, false or a number from 0 to 1, but the scorer gave ${describeValue(given)}.`;
  return { error: { code: "invalid_output", message }, reason };
}

/** A model that was asked for a score in plain text writes it as text. */
function numberIn(value: unknown): number {
  const text = ballotOf(value);
  if (text === "true" || text === "false") return Number(text === "true");
  return /^\.?\d[\d.e-]*$/.test(text) ? Number(text) : Number.NaN;
}

export function asksNobody(path: string | undefined): ChainyardError {
  const message =
    "This batch asks nobody for an approval. Give the step a stand-in with replace, or set allow_effects.";
  return new ChainyardError("request_not_allowed", message, { path, needs: "allow_effects" });
}
