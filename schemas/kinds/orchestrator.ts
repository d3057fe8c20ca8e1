import { z } from "zod";
import { valuesSchema } from "../json.js";
import { toolApiSchema } from "./api.js";
import { attachmentsField, childSchema, kindSchema, labelSchema, modelFields } from "./fields.js";

const roleSchema = z.strictObject({
  instructions: z.string().optional().describe("Added to the role's own system text, a template"),
  ...modelFields,
});

const metaSchema = z.union([
  z.string(),
  z.strictObject({ name: z.string().max(200), description: z.string().optional(), value: z.unknown() }),
]);

const previousActionSchema = z.looseObject({
  id: z.string().max(64).optional(),
  tool: z.string().max(200),
  inputs: valuesSchema.optional(),
  outputs: valuesSchema.optional(),
  error: z.looseObject({ code: z.string(), message: z.string() }).optional(),
});

/** The inputs that an orchestrator takes beside its question. */
export const briefingFields = {
  meta: z.array(metaSchema).max(100).describe("Data for the tools. The planner sees each entry's name and key"),
  previous_actions: z.array(previousActionSchema).max(1000).describe("The `actions` of earlier runs, to go on from"),
  history: z.string().describe("Earlier conversation, as text"),
  use_history: z.boolean().describe("Whether `history` is shown to the model"),
};

export const orchestratorSchema = kindSchema("orchestrator", "Plans, executes and responds", {
  tools: z.record(labelSchema, childSchema).default({}).describe("`{name: chain}`: what the planner may use"),
  planner: z
    .enum(["react", "plan", "tree_of_thought", "native"])
    .default("react")
    .describe("How it plans. `native` uses the model's own tool calling"),
  attachments: attachmentsField,
  client_tools: z
    .boolean()
    .optional()
    .describe("With `planner: native`, the `tools` of an OpenAI request are offered too. A call of one ends the run"),
  planning: roleSchema.optional().describe("The planner's own model fields and `instructions`"),
  responding: roleSchema.optional().describe("The responder's own model fields and `instructions`"),
  max_steps: z.int().min(1).max(100).default(10).describe("Planning rounds"),
  max_actions: z.int().min(1).max(100).default(8).describe("Actions in one plan"),
  max_retries: z.int().min(0).max(100).default(5).describe("New rounds after a round that failed"),
  max_task_execute_retries: z
    .int()
    .min(1)
    .max(100)
    .default(3)
    .describe("Attempts in all at one tool call whose failure may pass, as a 503 or a timeout may"),
  max_planner_execute_retries: z.int().min(1).max(100).default(16).describe("Attempts in all at one usable plan"),
  max_final_answer_execute_retries: z
    .int()
    .min(1)
    .max(100)
    .default(3)
    .describe("Attempts in all at a response that is not empty"),
  max_result_chars: z.int().min(100).default(4000).describe("A longer result is stored, and shown as a key"),
  max_part_chars: z
    .int()
    .min(100)
    .default(16_000)
    .describe("A longer result is summarised, in parts of this length: at most 8 of one result, and 32 in a run"),
  return_direct: z
    .array(z.string())
    .default([])
    .describe(
      "Tools whose result is the answer. Such a call runs once those before it have succeeded, and those after it are dropped",
    ),
  datapipe: z.array(z.string()).default([]).describe("Tools whose result is stored and shown as a key"),
  dependencies: z.record(z.string(), z.array(z.string())).default({}).describe("`{tool: [tools that must run first]}`"),
  apis: z
    .array(toolApiSchema)
    .optional()
    .describe(
      "APIs, each of whose operations is a tool. An entry takes an `api` chain's `openapi`, `operations`, `base_url`, `credential`, `fixed`, `idempotent`, `retry_status` and `idempotency_header`",
    ),
  mcp_servers: z.array(z.string()).default([]).describe("MCP servers whose tools are added when the spec is stored"),
  ...modelFields,
});

export type OrchestratorSpec = z.infer<typeof orchestratorSchema>;
export type Briefing = Partial<z.infer<z.ZodObject<typeof briefingFields>>>;
export type Meta = z.infer<typeof metaSchema>;
export type PreviousAction = z.infer<typeof previousActionSchema>;
