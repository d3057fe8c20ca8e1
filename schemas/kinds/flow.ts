import { z } from "zod";
import { valuesSchema } from "../json.js";
import { chainRefSchema } from "../names.js";
import { childSchema, kindSchema, namedChildrenSchema } from "./fields.js";

export const transformSchema = kindSchema("transform", "Data, with no model", {
  output: valuesSchema.describe("An object with templates, which becomes the outputs"),
});

export const pipelineSchema = kindSchema("pipeline", "Steps in order", {
  steps: z.array(childSchema).min(1).describe("The chains to run; each gets the one before's main output as `input`"),
});

export const parallelSchema = kindSchema("parallel", "Branches at the same time", {
  branches: namedChildrenSchema.describe("`{name: chain}`; each one's main output is given under its name"),
});

export const mapSchema = kindSchema("map", "One chain for each item of a list", {
  over: z.union([z.string(), z.array(z.unknown())]).describe("The list, with templates"),
  chain: childSchema.describe("Gets each item as `input`"),
  max_items: z.int().min(1).max(100_000).default(100).describe("A longer list is refused"),
  concurrency: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("Items at once. By default, a run's limit on calls at once"),
});

export const loopSchema = kindSchema("loop", "Rounds of one chain until a condition holds", {
  chain: childSchema.describe("One round; rounds follow each other as a pipeline's steps do"),
  until: z.string().describe("A condition over a round's outputs, such as `{{ score >= 8 }}`"),
  max_rounds: z.int().min(1).max(1000).default(3).describe("The most rounds"),
});

export const failSchema = kindSchema("fail", "Ends with the error `chain_failed`", {
  message: z.string().default("The chain failed.").describe("The error's message, a template"),
});

export const approvalSchema = kindSchema("approval", "Waits for a person's answer", {
  message: z.string().describe("What the person is asked, a template"),
  on_reject: z
    .enum(["fail", "continue"])
    .default("fail")
    .describe("Whether a rejection is the error `rejected`, or the output `approved: false`"),
});

export const askSchema = kindSchema("ask", "Asks the user a question, and waits for the reply", {
  message: z.string().default("{{input}}").describe("The question, a template"),
});

export const refSchema = kindSchema("ref", "A stored chain", {
  chain: chainRefSchema.describe("`name`, `name@3` or `name@alias`, pinned to a version when the spec is stored"),
});

export type TransformSpec = z.infer<typeof transformSchema>;
export type PipelineSpec = z.infer<typeof pipelineSchema>;
export type ParallelSpec = z.infer<typeof parallelSchema>;
export type MapSpec = z.infer<typeof mapSchema>;
export type LoopSpec = z.infer<typeof loopSchema>;
export type FailSpec = z.infer<typeof failSchema>;
export type ApprovalSpec = z.infer<typeof approvalSchema>;
export type AskSpec = z.infer<typeof askSchema>;
export type RefSpec = z.infer<typeof refSchema>;
