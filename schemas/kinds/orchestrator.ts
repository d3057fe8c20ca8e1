import { z } from "zod";
import { childSchema, kindSchema, labelSchema, modelFields } from "./fields.js";

const roleSchema = z.strictObject({ instructions: z.string().optional(), ...modelFields });

export const orchestratorSchema = kindSchema("orchestrator", "Plans, executes and responds", {
  tools: z.record(labelSchema, childSchema).default({}).describe("`{name: chain}`: what the planner may use"),
  planner: z.enum(["react", "plan", "tree_of_thought"]).default("react").describe("How it plans"),
  planning: roleSchema.optional().describe("The planner's own model fields and `instructions`"),
  responding: roleSchema.optional().describe("The responder's own model fields and `instructions`"),
  max_steps: z.int().min(1).max(100).default(10).describe("Planning rounds"),
  max_actions: z.int().min(1).max(100).default(8).describe("Actions in one plan"),
  max_retries: z.int().min(0).max(100).default(5).describe("New rounds after a round that failed"),
  max_task_execute_retries: z.int().min(1).max(100).default(3).describe("Attempts in all at one tool call"),
  max_planner_execute_retries: z.int().min(1).max(100).default(16).describe("Attempts in all at one usable plan"),
  max_final_answer_execute_retries: z.int().min(1).max(100).default(3).describe("Attempts in all at a response"),
  return_direct: z.array(z.string()).default([]).describe("Tools whose result is the answer"),
  datapipe: z.array(z.string()).default([]).describe("Tools whose result is stored and shown as a key"),
  dependencies: z.record(z.string(), z.array(z.string())).default({}).describe("`{tool: [tools that must run first]}`"),
  mcp_servers: z.array(z.string()).default([]).describe("MCP servers whose tools are added when the spec is stored"),
  ...modelFields,
});

export type OrchestratorSpec = z.infer<typeof orchestratorSchema>;
