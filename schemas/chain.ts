import { z } from "zod";
import { valuesSchema } from "./json.js";
import { pageSchemaOf } from "./page.js";
import { faultSchema } from "./problem.js";
import { timeSchema } from "./run.js";

/** A spec is free-form here, since the checker words its faults. Its own JSON Schema is at /schema.json. */
export const specBodySchema = valuesSchema.meta({
  id: "Spec",
  description: "A chain. Its JSON Schema is at /schema.json",
});

const derivedFields = {
  input_schema: valuesSchema.describe("The JSON Schema of its inputs"),
  output_schema: valuesSchema.describe("The JSON Schema of its outputs"),
  max_model_calls: z.int().meta({ format: "int64", description: "No run of it makes more model calls" }),
};

const summaryFields = {
  type: z.string(),
  description: z.string().optional(),
  ...derivedFields,
  warnings: z.array(faultSchema),
};

const versionFields = {
  name: z.string(),
  version: z.int(),
  digest: z.string().describe("Changes with the spec and with the versions that its refs are pinned to"),
  ...summaryFields,
  created_at: timeSchema,
};

const chainSummarySchema = z.object(versionFields).meta({ id: "ChainSummary" });

const versionSchema = z.int().min(1).max(999_999_999);

const canarySchema = z
  .strictObject({
    version: versionSchema,
    percent: z
      .number()
      .min(0)
      .max(100)
      .describe("The share of users that it gets. They stay with it as the share grows"),
  })
  .meta({ id: "Canary" });

export const chainSchema = z
  .object({
    ...versionFields,
    spec: valuesSchema.describe("As it was sent, with each ref pinned"),
    aliases: z.record(z.string(), z.int()).optional().describe("The chain's aliases, each with its version"),
    canaries: z.record(z.string(), canarySchema).optional().describe("By alias, for those that have one"),
  })
  .meta({ id: "Chain" });

export const chainPageSchema = pageSchemaOf(chainSummarySchema, "ChainPage");

export const putChainHeadersSchema = z.looseObject({
  "if-match": z.string().optional().describe('Stores it only if this is the latest version: its `ETag`, such as `"3"`'),
  "if-none-match": z.string().optional().describe("`*` stores it only if there is no such chain"),
});

export const checkResultSchema = z
  .object({
    valid: z.boolean(),
    errors: z.array(faultSchema),
    warnings: z.array(faultSchema),
    ...z.object(derivedFields).partial().shape,
  })
  .meta({ id: "CheckResult" });

export const aliasRequestSchema = z
  .strictObject({
    version: versionSchema,
    canary: canarySchema.optional().describe("Another version, for some of the runs. Leaving it out ends the canary"),
    force: z.boolean().optional().describe("Moves the alias even if that would break its callers"),
  })
  .meta({ id: "AliasRequest" });

export const aliasResultSchema = z
  .object({ name: z.string(), alias: z.string(), version: z.int(), canary: canarySchema.optional() })
  .meta({ id: "Alias" });

export type Canary = z.infer<typeof canarySchema>;
export type Derived = z.infer<z.ZodObject<typeof summaryFields>>;
export type ChainSummary = z.infer<typeof chainSummarySchema>;
export type StoredChain = z.infer<typeof chainSchema>;
export type CheckResult = z.infer<typeof checkResultSchema>;
export type AliasRequest = z.infer<typeof aliasRequestSchema>;
