import { z } from "zod";
import { datasetRefSchema } from "./dataset.js";
import { valuesSchema } from "./json.js";
import { callerIdSchema, chainRefSchema, nameSchema } from "./names.js";
import { numberedPageQuerySchema, pageSchemaOf } from "./page.js";
import { runErrorSchema, runSchema, timeSchema } from "./run.js";
import { runOptionsSchema } from "./run-request.js";

const { budget, tokens, webhook, metadata } = runOptionsSchema.shape;
const mostScorers = 32;

const chainOrRefSchema = z.union([chainRefSchema, valuesSchema]).describe("A stored chain's ref, or a spec");

export const batchRequestSchema = z
  .strictObject({
    chain: chainOrRefSchema,
    dataset: datasetRefSchema.optional().describe("The cases to run, as `name` or `name@version`"),
    cases: z.array(valuesSchema).optional().describe("The cases themselves, in place of `dataset`"),
    scorers: z
      .record(nameSchema, chainOrRefSchema)
      .refine((scorers) => Object.keys(scorers).length <= mostScorers, `must have at most ${mostScorers} entries`)
      .optional()
      .describe("`{name: chain}`. Left out, it is the built-in `match` if any case has `expected`"),
    model: z.string().min(1).optional().describe("Stands in for the default model in the chain, not in its scorers"),
    replace: z.record(z.string(), chainOrRefSchema).optional().describe("`{step path: chain}`: stand-ins for steps"),
    baseline: callerIdSchema.optional().describe("An earlier batch, to compare with case by case"),
    reuse: z
      .boolean()
      .optional()
      .describe("Whether a call identical to one of the baseline's gets its recorded reply. By default it does"),
    allow_effects: z
      .boolean()
      .optional()
      .describe(
        "Whether approvals, and calls that may change something, are allowed. By default, only in a batch with no scorers",
      ),
    concurrency: z.int().min(1).max(1000).optional().describe("The most cases at once"),
    budget: budget.describe("For the batch as a whole, its scorers included"),
    tokens: tokens.describe("`{credential: token}`, for all its runs. They are kept only until the batch ends"),
    webhook,
    metadata: metadata.describe("Strings that are echoed, on the batch and on its runs"),
  })
  .meta({ id: "BatchRequest" });

export const retryRequestSchema = z
  .strictObject({ budget: budget.describe("Replaces the batch's budget. What it has spent so far counts"), tokens })
  .meta({ id: "RetryRequest" });

const interval = {
  low: z.number().optional().describe("The lower end of a 95% interval"),
  high: z.number().optional(),
};

const scoreSummarySchema = z
  .object({
    mean: z.number().optional().describe("Left out, with its interval, while no case has a score"),
    ...interval,
    count: z.int().describe("The cases that have a score"),
    errors: z.int().describe("The cases on which the scorer failed"),
  })
  .meta({ id: "ScoreSummary" });

export const comparisonSchema = z
  .object({
    difference: z.number().optional().describe("The mean of this batch's score less the baseline's"),
    ...interval,
    count: z.int().describe("The cases that have a score in both"),
    better: z.int(),
    worse: z.int(),
  })
  .meta({ id: "ScoreComparison" });

export const batchSchema = z
  .object({
    id: z.string(),
    status: runSchema.shape.status,
    chain: runSchema.shape.chain,
    dataset: z.string().optional().describe("`name@version`"),
    model: z.string().optional(),
    baseline: z.string().optional(),
    counts: z.object({ total: z.int(), succeeded: z.int(), failed: z.int() }).meta({ id: "BatchCounts" }),
    usage: runSchema.shape.usage,
    max_model_calls: z.int().describe("The most that one pass over its cases can make, its scorers included"),
    scores: z.record(z.string(), scoreSummarySchema),
    comparison: z.record(z.string(), comparisonSchema).optional().describe("With the baseline, for each shared scorer"),
    warnings: z
      .array(runErrorSchema)
      .optional()
      .describe("Such as a model whose calls `budget.max_cost` could not count"),
    error: runErrorSchema.optional().describe("Why it ended before its last case"),
    metadata: runSchema.shape.metadata,
    created_at: timeSchema,
    finished_at: timeSchema.optional(),
  })
  .meta({ id: "Batch" });

const caseScoreSchema = z
  .object({
    score: z.number().optional().describe("From 0 to 1. Left out where the scorer failed"),
    reason: z.string().optional(),
    error: runErrorSchema.optional(),
    baseline: z.number().optional().describe("The same case's score in the baseline"),
    run_id: z.string().optional().describe("The scorer's own run, where it can call a model or have an effect"),
  })
  .meta({ id: "CaseScore" });

export const caseResultSchema = z
  .object({
    case_id: z.string(),
    run_id: z.string().optional(),
    status: runSchema.shape.status,
    inputs: valuesSchema,
    expected: z.unknown().optional(),
    text: runSchema.shape.text,
    outputs: valuesSchema.optional(),
    error: runErrorSchema.optional(),
    scores: z.record(z.string(), caseScoreSchema),
    paired_with: z.string().optional().describe("With `against`: the `case_id` that this case has in that batch"),
    worse: z.boolean().optional().describe("With `against`: whether some score is below the one that it has there"),
    better: z.boolean().optional().describe("Likewise, above. With several scorers a case can be both"),
  })
  .meta({ id: "CaseResult" });

export const resultQuerySchema = numberedPageQuerySchema.extend({
  format: z.enum(["json", "jsonl", "csv"]).default("json").describe("`jsonl` and `csv` give all results, not a page"),
  worse: z
    .enum(["true", "false"])
    .optional()
    .describe(
      "Keeps the cases with a score below the baseline's. With `against` it thins each page, which may leave it empty",
    ),
  against: callerIdSchema.optional().describe("Another batch, to pair the cases of a page with as a baseline's are"),
});

export const batchPageSchema = pageSchemaOf(batchSchema, "BatchPage");
export const caseResultPageSchema = pageSchemaOf(caseResultSchema, "CaseResultPage");

export type BatchRequest = z.infer<typeof batchRequestSchema>;
export type Batch = z.infer<typeof batchSchema>;
export type CaseScore = z.infer<typeof caseScoreSchema>;
export type CaseResult = z.infer<typeof caseResultSchema>;
