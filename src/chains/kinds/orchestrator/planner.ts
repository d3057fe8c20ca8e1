import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { Message } from "../../../connectors/models/model.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { callModel, objectIn, sendBack } from "../../engine/call-model.js";
import type { Context } from "../../engine/context.js";
import { paragraphs } from "../../prompts/form.js";
import type { Plan } from "./action.js";
import type { Brief } from "./brief.js";
import { planSchema } from "./plan-schema.js";
import { allAtOnce, menuOf, situationOf, stepByStep, weighStrategies } from "./planner-prompts.js";
import { readPlan } from "./read-plan.js";
import { checkRole } from "./role.js";
import type { Tools } from "./tools.js";

export interface Planner {
  /** The free text that a `tree_of_thought` plans from. The other planners make no call for it. */
  weigh(brief: Brief, context: Context): Promise<string | undefined>;
  /** One usable plan, or nothing once the attempts are used up. */
  plan(brief: Brief, strategy: string | undefined, context: Context): Promise<Plan | undefined>;
}

const longestEcho = 4000;

export function checkPlanner(spec: OrchestratorSpec, tools: Tools, compiler: CompileContext): Planner {
  const { model, instructions } = checkRole(spec, "planning", compiler);
  const reacts = spec.planner === "react";
  const schema = planSchema(tools, spec.max_actions, reacts);
  const menu = menuOf(tools);
  const task = `${reacts ? stepByStep : allAtOnce} A plan has at most ${spec.max_actions} actions.`;

  const messagesFor = (duty: string, brief: Brief, strategy: string | undefined, context: Context): Message[] => [
    { role: "system", content: paragraphs(instructions(brief.inputs, context), menu, duty) },
    { role: "user", content: situationOf(brief, strategy, context) },
  ];

  return {
    async weigh(brief, context) {
      if (spec.planner !== "tree_of_thought") return undefined;
      const messages = messagesFor(weighStrategies, brief, undefined, context);
      return (await callModel(context, { ...model, messages })).text;
    },

    async plan(brief, strategy, context) {
      const opening = messagesFor(task, brief, strategy, context);
      let messages = opening;
      for (let attempt = 1; attempt <= spec.max_planner_execute_retries; attempt += 1) {
        const reply = await callModel(context, { ...model, messages, schema });
        const answer = objectIn(reply);
        const plan = typeof answer === "string" ? answer : readPlan(answer, tools, brief.notebook, spec.max_actions);
        if (typeof plan !== "string") return plan;
        // Only the latest mistake is shown, so that the prompt does not grow with the attempts.
        messages = sendBack(opening, reply.text.slice(0, longestEcho), plan);
      }
      return undefined;
    },
  };
}
