import { z } from "zod";
import { type Values, valuesSchema } from "./json.js";
import { type Run, type RunError, runErrorSchema, runSchema } from "./run.js";
import { type StepStatus, stepStatusSchema } from "./step.js";

/** The tool call that a step is, for a run that shows them. */
export interface StepAction {
  id: string;
  tool: string;
  /** As the model wrote them, so without those that the spec pins. */
  inputs: Values;
  /** Left out where the model is not shown it either. */
  output?: unknown;
}

export type StepEvent = { path: string; kind: string; action?: StepAction } & (
  | { type: "step.started" }
  | { type: "step.finished"; status: StepStatus; duration_ms?: number; error?: RunError }
);

export type RunEvent =
  | { type: "run.started" | "run.finished" | "run.waiting"; run: Run }
  | StepEvent
  | { type: "delta" | "text.reset"; text: string };

/** The same events as one open object, which every client generator can read. */
export const runEventSchema = z
  .object({
    type: z
      .string()
      .describe(
        "run.started, step.started, step.finished, delta, text.reset, run.finished or run.waiting; more may be added. " +
          "A stream that cannot be followed further ends with `error`, which says nothing of how the run ends: reconnect",
      ),
    run: runSchema.optional(),
    path: z.string().optional(),
    kind: z.string().optional().describe("The step's type"),
    status: stepStatusSchema.optional(),
    action: valuesSchema.optional().describe("In a run of `ui-messages`, the tool call that the step is"),
    duration_ms: z.number().optional(),
    error: runErrorSchema.optional().describe("Why the step failed, or why the stream ends"),
    text: z.string().optional().describe("A delta adds it to the text so far; text.reset replaces that text with it"),
  })
  .meta({ id: "RunEvent" });
