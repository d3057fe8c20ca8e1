import { z } from "zod";
import { type Run, type RunError, runErrorSchema, runSchema } from "./run.js";
import { type StepStatus, stepStatusSchema } from "./step.js";

export type RunEvent =
  | { type: "run.started" | "run.finished" | "run.waiting"; run: Run }
  | { type: "step.started"; path: string; kind: string }
  | { type: "step.finished"; path: string; kind: string; status: StepStatus; duration_ms?: number; error?: RunError }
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
    duration_ms: z.number().optional(),
    error: runErrorSchema.optional().describe("Why the step failed, or why the stream ends"),
    text: z.string().optional().describe("A delta adds it to the text so far; text.reset replaces that text with it"),
  })
  .meta({ id: "RunEvent" });
