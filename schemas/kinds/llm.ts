import { z } from "zod";
import { examplesField, exchangeSchema } from "./examples.js";
import { attachmentsField, kindSchema, modelFields } from "./fields.js";

const exampleSchema = z.union([
  exchangeSchema,
  z.strictObject({ role: z.enum(["user", "assistant"]), content: z.string() }),
]);

export type Example = z.infer<typeof exampleSchema>;

export const signatureField = z
  .string()
  .optional()
  .describe("Inputs and outputs in one line, such as `question, hint -> reasoning, answer: int`");

const examplesDescription = "Exchanges to show first, each `{input, output}`, or messages, each `{role, content}`";

export const promptFields = {
  prompt: z.string().optional().describe("The user's message, a template. By default `{{input}}`"),
  system: z.string().optional().describe("The system text, a template"),
  attachments: attachmentsField,
  examples: z.array(exampleSchema).optional().describe(examplesDescription),
};

export const llmSchema = kindSchema("llm", "One model call", {
  ...promptFields,
  examples: examplesField(exampleSchema, examplesDescription),
  signature: signatureField,
  ...modelFields,
});

export type LlmSpec = z.infer<typeof llmSchema>;
