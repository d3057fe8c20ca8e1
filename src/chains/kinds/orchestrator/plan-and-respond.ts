import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import type { Result } from "../../engine/step.js";
import type { Brief, Serve, StopReason } from "./brief.js";
import { executePlan } from "./execute-plan.js";
import { checkPlanner } from "./planner.js";
import { checkResponder } from "./responder.js";
import type { Tools } from "./tools.js";

interface Stop {
  reason: StopReason;
  answer?: Result;
}

/** A planner writes plans as JSON, the service runs them, and a responder answers from the results. */
export function checkPlanAndRespond(spec: OrchestratorSpec, tools: Tools, compiler: CompileContext): Serve {
  const planner = checkPlanner(spec, tools, compiler);
  const respond = checkResponder(spec, compiler);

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

  return async (brief, context) => {
    const { reason, answer } = await work(brief, context);
    return { reason, output: answer ? answer.main : await respond(brief, reason === "done", context) };
  };
}
