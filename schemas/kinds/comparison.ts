import { z } from "zod";
import { examplesField, exchangeSchema } from "./examples.js";
import { attachmentsField, childSchema, kindSchema, modelFields } from "./fields.js";
import { signatureField } from "./llm.js";

export const comparisonSchema = kindSchema("comparison", "Several attempts, one answer", {
  signature: signatureField,
  instructions: z.string().optional().describe("The task, for every call, a template"),
  attachments: attachmentsField,
  examples: examplesField(exchangeSchema, "Solved questions that each attempt sees, each `{input, output}`"),
  strategy: z
    .enum(["synthesize", "judge", "vote"])
    .default("synthesize")
    .describe("Write a corrected answer, pick an attempt, or take the most common answer"),
  attempts: z.int().min(1).max(100).default(3).describe("How many attempts to sample"),
  min_attempts: z.int().min(1).optional().describe("How many must succeed. By default 2, or 1 of a single attempt"),
  candidates: z.array(childSchema).min(1).optional().describe("Chains whose runs are the attempts"),
  ...modelFields,
  temperature: modelFields.temperature.unwrap().default(0.7).describe("Sampling temperature, for every call"),
});

export type ComparisonSpec = z.infer<typeof comparisonSchema>;
