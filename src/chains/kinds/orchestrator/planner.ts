import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { Message } from "../../../connectors/models/model.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { callModel } from "../../engine/call-model.js";
import type { Context } from "../../engine/context.js";
import { userMessage } from "../../engine/files.js";
import { filesInView } from "../../engine/memory.js";
import { type Attempt, callUntilUsable, type Verdict } from "../../engine/repair.js";
import { paragraphs } from "../../prompts/form.js";
import type { Plan } from "./action.js";
import type { Brief } from "./brief.js";
import { planSchema } from "./plan-schema.js";
import { allAtOnce, menuOf, situationOf, stepByStep, weighStrategies } from "./planner-prompts.js";
import { fitPlan, readPlan } from "./read-plan.js";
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
    userMessage(situationOf(brief, strategy, context), filesInView(context, brief.files)),
  ];

  return {
    async weigh(brief, context) {
      if (spec.planner !== "tree_of_thought") return undefined;
      const messages = messagesFor(weighStrategies, brief, undefined, context);
      return (await callModel(context, { ...model, messages })).text;
    },

    plan(brief, strategy, context) {
      const request = { ...model, messages: messagesFor(task, brief, strategy, context), schema };
      const judge = ({ object, fit }: Attempt): Verdict<Plan | undefined> => {
        const plan =
          typeof object === "string"
            ? object
            : readPlan(fitPlan(object, tools, fit), tools, brief.notebook, spec.max_actions);
        return typeof plan === "string" ? { reason: plan, otherwise: () => undefined } : { value: plan };
      };
      return callUntilUsable(context, request, judge, { calls: spec.max_planner_execute_retries, longestEcho });
    },
  };
}
