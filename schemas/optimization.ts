import { z } from "zod";
import { batchRequestSchema, batchSchema, comparisonSchema } from "./batch.js";
import { datasetRefSchema } from "./dataset.js";
import { valuesSchema } from "./json.js";
import { pageSchemaOf } from "./page.js";
import { runErrorSchema } from "./run.js";

const asked = batchRequestSchema.shape;
const shown = batchSchema.shape;

export const methodSchema = z.enum(["examples", "instructions"]);

export const optimizationRequestSchema = z
  .strictObject({
    chain: asked.chain,
    dataset: datasetRefSchema.describe("The cases to learn from and to measure on, as `name` or `name@version`"),
    scorers: asked.scorers,
    methods: z.array(methodSchema).min(1).optional().describe("What may be changed. By default, both"),
    teacher: z.string().min(1).optional().describe("The model that rewrites instructions. Left out, the default model"),
    model: asked.model,
    replace: asked.replace,
    budget: asked.budget
      .unwrap()
      .refine((limits) => Object.values(limits).some((most) => most !== undefined), "must set at least one limit")
      .describe("For all of its work, the scorers and the teacher included"),
    seed: z.int().optional().describe("Decides how the cases are split, and which examples are tried. By default 0"),
    concurrency: asked.concurrency,
    tokens: asked.tokens,
    webhook: asked.webhook,
    metadata: asked.metadata,
  })
  .meta({ id: "OptimizationRequest" });

const heldOutScoreSchema = z
  .object({
    mean: z.number().describe("Of each case's mean over the scorers"),
    low: z.number().describe("The lower end of a 95% interval"),
    high: z.number(),
    count: z.int().describe("The held-out cases that it was measured on"),
    usage: shown.usage.describe("What those cases cost, without the calls that were reused"),
    batch_id: z.string().describe("The batch that has each case's result"),
  })
  .meta({ id: "HeldOutScore" });

const trialSchema = z
  .object({
    method: z.string().optional().describe("examples or instructions. The first trial, of the original, has none"),
    path: z.string().optional().describe("The step that was changed"),
    change: z.string().describe("What was tried, in a few words"),
    parent: z.int().optional().describe("The index of the trial that it builds on"),
    outcome: z
      .string()
      .describe("chosen (the best so far), scored, dropped (it fell behind, or the budget ran out) or invalid"),
    score: z.number().optional().describe("Its mean on the validation cases that it ran"),
    cases: z.int().describe("How many those are"),
  })
  .meta({ id: "Trial" });

export const optimizationSchema = z
  .object({
    id: z.string(),
    status: shown.status,
    stage: z.string().optional().describe("While it runs: before, examples, instructions or after"),
    chain: shown.chain,
    dataset: shown.dataset,
    budget: asked.budget,
    seed: z.int(),
    split: z
      .object({ training: z.int(), validation: z.int(), held_out: z.int() })
      .meta({ id: "Split" })
      .describe("How many cases may teach, choose among the candidates, and measure the gain"),
    spec: valuesSchema.optional().describe("Once it has ended: the best candidate, or else the original"),
    before: heldOutScoreSchema.optional().describe("The original, on cases that chose nothing and taught nothing"),
    after: heldOutScoreSchema.optional().describe("`spec`, on the same cases"),
    comparison: comparisonSchema.optional().describe("`after` less `before`, case by case"),
    trials: z.array(trialSchema),
    usage: shown.usage,
    warnings: z
      .array(runErrorSchema)
      .optional()
      .describe("What kept the search short, or left held-out cases unscored"),
    error: shown.error.describe("Why it ended before it had measured `spec`"),
    metadata: shown.metadata,
    created_at: shown.created_at,
    finished_at: shown.finished_at,
  })
  .meta({ id: "Optimization" });

export const optimizationPageSchema = pageSchemaOf(optimizationSchema, "OptimizationPage");

export type Method = z.infer<typeof methodSchema>;
export type OptimizationRequest = z.infer<typeof optimizationRequestSchema>;
export type Optimization = z.infer<typeof optimizationSchema>;
export type HeldOutScore = z.infer<typeof heldOutScoreSchema>;
export type Trial = z.infer<typeof trialSchema>;
