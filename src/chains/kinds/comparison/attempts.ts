import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { fromJson } from "../../../../schemas/json-text.js";
import type { ComparisonSpec } from "../../../../schemas/kinds/comparison.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Chain } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { aString, availableValues } from "../../compiler/output-shape.js";
import { supply } from "../../compiler/required-inputs.js";
import { canRecover } from "../../engine/attempts.js";
import { concurrently } from "../../engine/concurrently.js";
import { type Context, enter, inLane } from "../../engine/context.js";
import { childPosition } from "../../engine/position.js";
import { callsForAnObject } from "../../engine/repair.js";
import type { Result } from "../../engine/step.js";
import type { ExamplePrompt } from "../../prompts/examples.js";
import type { Task } from "./task.js";

type MakeAttempt = (inputs: Values, index: number, context: Context, examples?: ExamplePrompt) => Promise<Values>;

/** Where the attempts come from: the input `completions`, else the candidates, else separate calls to the model. */
export function checkAttempts(spec: ComparisonSpec, task: Task, compiler: CompileContext) {
  compiler.take("completions", [], { schema: { type: "array", items: { type: "object" } }, optional: true });
  const candidates = checkCandidates(spec, task, compiler);
  const sample: MakeAttempt = (inputs, index, context, examples) =>
    task.ask(task.attemptForm, inputs, inLane(context, index), examples ?? {});
  const makers = candidates?.map(({ make }) => make) ?? Array.from({ length: spec.attempts }, () => sample);
  const least = spec.min_attempts ?? Math.min(2, makers.length);
  if (least > makers.length)
    compiler.error("min_attempts", "invalid_field", `is more than the ${makers.length} attempts that are made.`);

  return {
    maxModelCalls:
      candidates?.reduce((calls, { chain }) => calls + chain.maxModelCalls, 0) ?? spec.attempts * callsForAnObject,
    async gather(inputs: Values, context: Context): Promise<Values[]> {
      const { completions } = inputs;
      if (Array.isArray(completions) && completions.length > 0)
        return readCompletions(completions, spec.min_attempts ?? 1, task);
      const examples = task.examples && (await task.examples(inputs, context));
      let spare = makers.length - least;
      const made = await concurrently({ ...context, streamsAnswer: false }, makers, async (make, index, inner) => {
        try {
          return [await make(inputs, index, inner, examples)];
        } catch (error) {
          if (!canRecover(inner, error)) throw error;
          inner.execution.state.withdraw(childPosition(inner.position, index).key);
          if (spare-- > 0) return [];
          const message = `Fewer than ${least} of the ${makers.length} attempts can succeed. The last failure: ${error.message}`;
          throw new ChainyardError(error.code, message, error.details);
        }
      });
      return made.flat();
    },
  };
}

function readAttempt(given: Values, task: Task): Values | string {
  return task.attemptForm.read({ ...given, rationale: asText(given.rationale ?? given.reasoning ?? "") });
}

function readCompletions(completions: unknown[], least: number, task: Task): Values[] {
  const refuse = (complaint: string) => new ChainyardError("invalid_input", `The input "completions" ${complaint}`);
  if (completions.length < least) throw refuse(`has fewer attempts than min_attempts (${least}).`);
  return completions.map((completion, index) => {
    const attempt = readAttempt(isObject(completion) ? completion : {}, task);
    if (typeof attempt === "string") throw refuse(`has an attempt at /${index} that does not fit: ${attempt}`);
    return attempt;
  });
}

function checkCandidates(
  spec: ComparisonSpec,
  task: Task,
  compiler: CompileContext,
): { chain: Chain; make: MakeAttempt }[] | undefined {
  compiler.distinctNames(spec.candidates ?? [], "candidates");
  // A candidate that reads `input`, where the comparison has none, gets the whole question there.
  const hasInput = compiler.requirements.has("input") || compiler.declared.inputs?.has("input");
  const available = availableValues(hasInput ? [] : [["input", aString]]);
  return spec.candidates?.map((child, index) => {
    const chain = compiler.child(child, ["candidates", index], available);
    compiler.require(supply(chain.requirements, available));
    const missing = [...task.answer.keys()].filter((name) => !chain.outputShape.outputs.has(name));
    if (task.answer.size > 1 && missing.length > 0 && !chain.outputShape.unknown) {
      compiler.error(
        ["candidates", index],
        "invalid_output",
        `does not give ${missing.map((name) => `"${name}"`).join(" or ")}.`,
      );
    }
    const make: MakeAttempt = async (inputs, _, context) => {
      const values = hasInput ? inputs : { ...inputs, input: task.question(inputs) };
      return attemptIn(await chain.run(values, enter(context, chain.name ?? index, index)), task);
    };
    return { chain, make };
  });
}

/** A candidate's outputs as an attempt. Its main output stands in for a single answer, as text or as the JSON that it spells. */
function attemptIn({ outputs, main }: Result, task: Task): Values {
  const [only] = task.answer.size === 1 ? task.answer.keys() : [];
  const readings =
    only === undefined || Object.hasOwn(outputs, only) ? [{}] : [{ [only]: main }, { [only]: spelt(main) }];
  const attempts = readings.map((reading) => readAttempt({ ...outputs, ...reading }, task));
  const attempt = attempts.find((reading) => typeof reading !== "string");
  if (attempt) return attempt;
  throw new ChainyardError("invalid_output", `A candidate's answer does not fit: ${attempts[0]}`);
}

function spelt(value: unknown): unknown {
  try {
    return typeof value === "string" ? fromJson(value) : value;
  } catch {
    return value;
  }
}
