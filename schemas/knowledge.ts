import { z } from "zod";
import { isObject, valuesSchema } from "./json.js";
import { toJson } from "./json-text.js";
import { nameSchema } from "./names.js";
import { pageSchemaOf } from "./page.js";

const mostKeys = 64;
const mostValues = 1000;
const longestMetadata = 16 * 1024;

const isScalar = (value: unknown) => value === null || typeof value !== "object";

/** zod would drop the key without a word, and a filter that lost a key would let more through. */
function refuseProto(value: unknown, context: z.RefinementCtx): unknown {
  if (isObject(value) && Object.hasOwn(value, "__proto__")) context.addIssue('must not have the key "__proto__"');
  return value;
}

/** A document's metadata, or a filter over it. */
const labelsSchema = z
  .preprocess(refuseProto, valuesSchema)
  .refine((values) => Object.keys(values).length <= mostKeys, `must have at most ${mostKeys} keys`)
  .refine((values) => Object.values(values).flat().length <= mostValues, `must have at most ${mostValues} values`);

export const metadataSchema = labelsSchema.refine(
  (values) => toJson(values).length <= longestMetadata,
  `must be at most ${longestMetadata} characters as JSON`,
);

export const filterSchema = labelsSchema.refine(
  (values) => Object.values(values).flat().every(isScalar),
  "must give each key a string, a number, a boolean or a list of them; there are no operators",
);

const embeddingModelSchema = z.string().min(1).max(256).optional();

export const knowledgeSettingsSchema = z
  .strictObject({
    embedding_model: embeddingModelSchema.describe(
      "By default the service's default embedding model, if it has one. `none` searches by keyword alone",
    ),
    chunk_size: z.int().min(20).max(16_000).optional().describe("The most characters in a passage; 1000 by default"),
    chunk_overlap: z
      .int()
      .min(0)
      .optional()
      .describe("The most characters that a passage repeats from the one before; 15% of chunk_size by default"),
  })
  .meta({ id: "KnowledgeSettings" });

export const rebuildRequestSchema = z
  .strictObject({
    embedding_model: embeddingModelSchema.describe(
      "Embeds every passage again, with this model; `none` drops the vectors. Left out, the base keeps its vectors",
    ),
  })
  .meta({ id: "RebuildRequest" });

const rebuildSchema = z
  .object({
    status: z.enum(["running", "failed"]),
    embedding_model: z.string().optional().describe("The model that the base will have"),
    documents: z.int().describe("How many are done"),
    error: z.object({ code: z.string(), message: z.string() }).optional(),
  })
  .meta({ id: "Rebuild" });

export const knowledgeBaseSchema = z
  .object({
    name: nameSchema,
    embedding_model: z.string().optional(),
    dimensions: z.int().optional().describe("The length of its vectors, once it has any"),
    chunk_size: z.int(),
    chunk_overlap: z.int(),
    documents: z.int(),
    chunks: z.int(),
    index_version: z.int().describe("2 finds codes, names and other languages. A base with 1 gets 2 by a rebuild"),
    rebuild: rebuildSchema.optional().describe("The rebuild under way. It is gone once that has succeeded"),
    created_at: z.iso.datetime(),
  })
  .meta({ id: "KnowledgeBase" });

export const knowledgeDocumentSchema = z
  .object({
    id: z.string(),
    knowledge: nameSchema,
    format: z.string().describe("`text`, `markdown`, `html`, `pdf`, `docx`, `xlsx`, `pptx`, `csv`, `json` or `email`"),
    bytes: z.int(),
    sha256: z.string().describe("The file's digest in hex, which tells whether it needs to be sent again"),
    pages: z.int().optional(),
    chunks: z.int(),
    metadata: valuesSchema.optional(),
    warnings: z.array(z.string()).optional().describe("What was in the file, and could not be read"),
    updated_at: z.iso.datetime(),
  })
  .meta({ id: "KnowledgeDocument" });

export const knowledgeDocumentPageSchema = pageSchemaOf(knowledgeDocumentSchema, "KnowledgeDocumentPage");

export const topKSchema = z.int().min(1).max(100).default(5).describe("The most passages to give");
export const scoreThresholdSchema = z
  .number()
  .min(0)
  .max(1)
  .optional()
  .describe("The least score that a passage needs");

export const searchRequestSchema = z
  .strictObject({
    query: z.string(),
    top_k: topKSchema,
    score_threshold: scoreThresholdSchema,
    filter: filterSchema.optional().describe("`{key: value or list}` over the documents' metadata"),
  })
  .meta({ id: "SearchRequest" });

export const referenceSchema = z
  .object({
    knowledge: z.string(),
    document: z.string(),
    content: z.string(),
    score: z.number().describe("From 0 to 1; about 0.3 is a weak match"),
    page: z.int().optional(),
    metadata: valuesSchema.optional(),
  })
  .meta({ id: "Reference" });

export const searchResultsSchema = z.object({ data: z.array(referenceSchema) }).meta({ id: "SearchResults" });

export type KnowledgeSettings = z.infer<typeof knowledgeSettingsSchema>;
export type RebuildRequest = z.infer<typeof rebuildRequestSchema>;
export type KnowledgeBase = z.infer<typeof knowledgeBaseSchema>;
export type KnowledgeDocument = z.infer<typeof knowledgeDocumentSchema>;
export type Reference = z.infer<typeof referenceSchema>;
export type Search = z.infer<typeof searchRequestSchema> & { knowledge: string[] };
