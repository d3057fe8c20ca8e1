import type { Values } from "../../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { CompiledKind } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../../compiler/output-shape.js";
import type { Context } from "../../engine/context.js";
import type { Result } from "../../engine/step.js";
import { eitherSchema } from "../../json-schema/combine.js";
import type { Brief } from "./brief.js";
import { checkBrief } from "./brief.js";
import { executePlan } from "./execute-plan.js";
import type { Note } from "./notebook.js";
import { mostSummaries } from "./open-results.js";
import { checkPlanner } from "./planner.js";
import { checkResponder } from "./responder.js";
import { checkTools, type Tools } from "./tools.js";

const stopReasons = ["done", "return_direct", "max_steps", "max_retries", "max_planner_execute_retries"] as const;

interface Stop {
  reason: (typeof stopReasons)[number];
  /** The result of a tool that answers directly. */
  answer?: Result;
}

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
  const planner = checkPlanner(spec, tools, compiler);
  const respond = checkResponder(spec, compiler);
  const directAnswers = [...tools.values()]
    .filter((tool) => tool.returnsDirect)
    .map(({ chain }) => chain.outputShape.main);

  async function work(brief: Brief, context: Context): Promise<Stop> {
    const { inputs, notebook } = brief;
    const strategy = await planner.weigh(brief, context);
    let failures = 0;
    for (let number = 1; number <= spec.max_steps; number += 1) {
      const plan = await planner.plan(brief, strategy, context);
      if (!plan) return { reason: "max_planner_execute_retries" };
      if (plan.actions.length === 0) return { reason: "done" };

      const round = { number, inputs, notebook, mostAttempts: spec.max_task_execute_retries };
      const notes = await executePlan(plan, round, context);
      for (const note of notes) notebook.write(note);

      if (notes.some((note) => note.error)) failures += 1;
      else if (plan.direct)
        return { reason: "return_direct", answer: notes[plan.actions.indexOf(plan.direct)]?.result };
      else if (plan.done || spec.planner !== "react") return { reason: "done" };
      if (failures > spec.max_retries) return { reason: "max_retries" };
    }
    return { reason: "max_steps" };
  }

  return {
    outputShape: shapeOf({
      output: eitherSchema([aString, ...directAnswers]),
      actions: { type: "array", items: actionSchema },
      stop_reason: { type: "string", enum: stopReasons },
    }),
    maxModelCalls: mostModelCalls(spec, tools),
    async run(inputs, context) {
      const brief = readBrief(inputs, tools);
      const previous = brief.notebook.notes.length;
      const { reason, answer } = await work(brief, context);
      const output = answer ? answer.main : await respond(brief, reason === "done", context);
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
  const rounds = spec.planner === "react" ? spec.max_steps : Math.min(spec.max_steps, spec.max_retries + 1);
  const inATool = [...tools.values()].reduce((most, { chain }) => Math.max(most, chain.maxModelCalls), 0);
  const inARound = spec.max_planner_execute_retries + spec.max_actions * spec.max_task_execute_retries * inATool;
  const weighing = spec.planner === "tree_of_thought" ? 1 : 0;
  return weighing + rounds * inARound + mostSummaries + spec.max_final_answer_execute_retries;
}
