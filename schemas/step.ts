import { z } from "zod";
import { valuesSchema } from "./json.js";
import { pageSchemaOf } from "./page.js";
import { runErrorSchema, timeSchema } from "./run.js";

export type StepStatus = "running" | "waiting" | "succeeded" | "failed" | "cancelled";

export const stepStatusSchema = z
  .string()
  .describe("One of running, waiting, succeeded, failed, cancelled; more may be added");

const callSchema = z
  .object({
    type: z.string().describe("model, http, search, examples, read, code, command, mcp or approval; more may be added"),
    request: z.unknown(),
    reply: z.unknown().optional(),
    error: runErrorSchema.optional(),
    unsafe: z.boolean().optional(),
    undelivered: z.boolean().optional().describe("It failed before it could reach its receiver, and so did nothing"),
    replayed: z.boolean().optional().describe("It was not made: it got the reply of an identical, earlier call"),
    started_at: timeSchema,
    duration_ms: z.number().optional(),
  })
  .meta({ id: "Call" });

export const stepSchema = z
  .object({
    path: z.string(),
    type: z.string(),
    pointer: z.string().optional().describe("Its JSON Pointer in the run's spec; left out inside a `ref`"),
    status: stepStatusSchema,
    inputs: valuesSchema,
    outputs: valuesSchema.optional(),
    error: runErrorSchema.optional(),
    calls: z.array(callSchema),
    started_at: timeSchema,
    duration_ms: z.number().optional(),
  })
  .meta({ id: "Step" });

export const stepPageSchema = pageSchemaOf(stepSchema, "StepPage");

export type Call = z.infer<typeof callSchema>;
export type Step = z.infer<typeof stepSchema>;
