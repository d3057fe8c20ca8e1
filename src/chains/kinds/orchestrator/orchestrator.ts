import type { Values } from "../../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { CompiledKind } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../../compiler/output-shape.js";
import { eitherSchema } from "../../json-schema/combine.js";
import { checkBrief, stopReasons } from "./brief.js";
import { checkNative } from "./native/native.js";
import type { Note } from "./notebook.js";
import { mostSummaries } from "./open-results.js";
import { checkPlanAndRespond } from "./plan-and-respond.js";
import { checkTools, type Tools } from "./tools.js";

const anObject = { type: "object" };
const actionSchema = {
  type: "object",
  properties: {
    id: aString,
    tool: aString,
    inputs: anObject,
    outputs: anObject,
    error: { type: "object", properties: { code: aString, message: aString }, required: ["code", "message"] },
    repeats: aString,
  },
  required: ["id", "tool", "inputs"],
};

/** Plan, execute, respond. */
export function orchestrator(spec: OrchestratorSpec, compiler: CompileContext): CompiledKind {
  const readBrief = checkBrief(spec, compiler);
  const tools = checkTools(spec, compiler);
  if (spec.client_tools && spec.planner !== "native")
    compiler.error("client_tools", "invalid_field", "needs the model's own tool calling. Set planner: native.");
  compiler.findings.takesClientTools ||= spec.client_tools === true;
  const serve = (spec.planner === "native" ? checkNative : checkPlanAndRespond)(spec, tools, compiler);
  const directAnswers = [...tools.values()]
    .filter((tool) => tool.returnsDirect)
    .map(({ chain }) => chain.outputShape.main);

  return {
    outputShape: shapeOf({
      output: eitherSchema([aString, ...directAnswers]),
      actions: { type: "array", items: actionSchema },
      stop_reason: { type: "string", enum: stopReasons },
    }),
    maxModelCalls: mostModelCalls(spec, tools),
    async run(inputs, context) {
      const brief = readBrief(inputs, tools, context);
      const previous = brief.notebook.notes.length;
      const { output, reason } = await serve(brief, context);
      const actions = brief.notebook.notes.slice(previous).map(reportOf);
      return resultOf({ output, actions, stop_reason: reason }, "output");
    },
  };
}

function reportOf({ id, tool, inputs, result, error, repeats }: Note): Values {
  return { id, tool, inputs, ...(result ? { outputs: result.outputs } : { error }), ...(repeats && { repeats }) };
}

function mostModelCalls(spec: OrchestratorSpec, tools: Tools): number {
  // The planners that plan at once get another round only after one that failed.
  const rounds = ["react", "native"].includes(spec.planner)
    ? spec.max_steps
    : Math.min(spec.max_steps, spec.max_retries + 1);
  const inATool = [...tools.values()].reduce((most, { chain }) => Math.max(most, chain.maxModelCalls), 0);
  const forAPlan = spec.planner === "native" ? 1 : spec.max_planner_execute_retries;
  const inARound = forAPlan + spec.max_actions * spec.max_task_execute_retries * inATool;
  const weighing = spec.planner === "tree_of_thought" ? 1 : 0;
  return weighing + rounds * inARound + mostSummaries + spec.max_final_answer_execute_retries;
}
