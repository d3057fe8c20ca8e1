import { z } from "zod";
import { valuesSchema } from "./json.js";
import { nameSchema } from "./names.js";

// The fields of Arcadia's objects that have a counterpart, with Arcadia's defaults. Any other field gets a warning.

const labels = { displayName: z.string().optional(), description: z.string().optional() };
const docNullReturn = z.string().optional();
const count = z.int().min(0);
const kindSchema = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9-]{0,62}$/, "must be one word of ASCII letters, such as Application");
const templateSchema = z
  .string()
  .max(256 * 1024)
  .default("");

const nodeSchema = z.object({
  name: z.string().min(1).max(256),
  ...labels,
  ref: z.object({
    apiGroup: z.string().optional(),
    kind: kindSchema,
    name: nameSchema,
    namespace: z.string().max(256).optional(),
  }),
  nextNodeName: z.array(z.string()).max(200).default([]),
});

const chainSchema = z.object({
  ...labels,
  model: z.string().max(256).optional(),
  maxTokens: count.default(2048),
  temperature: z.number().min(0).max(2).default(0.7),
  stopWords: z.array(z.string()).default([]),
  topP: z.number().min(0).max(1).optional(),
  seed: z.int().optional(),
  memory: z.object({ maxTokenLimit: count.optional(), conversionWindowSize: count.max(1000).default(5) }).prefault({}),
});

const retrieverSchema = z.object({
  ...labels,
  numDocuments: z.int().min(1).max(100).default(5),
  scoreThreshold: z.number().min(0).max(1).default(0.3),
  docNullReturn,
});

export const specSchemas = {
  Application: z.object({ ...labels, docNullReturn, nodes: z.array(nodeSchema).max(200) }),
  Prompt: z.object({ ...labels, systemMessage: templateSchema, userMessage: templateSchema }),
  LLMChain: chainSchema,
  RetrievalQAChain: chainSchema,
  APIChain: chainSchema.extend({ apiDoc: z.string().min(1) }),
  KnowledgeBase: z.object({ ...labels, chunkSize: count.optional(), chunkOverlap: count.optional() }),
  KnowledgeBaseRetriever: retrieverSchema,
  MultiQueryRetriever: retrieverSchema,
  RerankRetriever: retrieverSchema.omit({ scoreThreshold: true }),
};

/** What any Kubernetes object has, whether or not it is Arcadia's. */
export const envelopeSchema = z.object({ apiVersion: z.string().optional(), kind: kindSchema });

export const manifestSchema = z.object({
  metadata: z.object({ name: nameSchema, namespace: z.string().optional() }),
  spec: valuesSchema.default({}),
});

export type ArcadiaKind = keyof typeof specSchemas;
export type SpecOf<Kind extends ArcadiaKind> = z.infer<(typeof specSchemas)[Kind]>;
export type ArcadiaNode = z.infer<typeof nodeSchema>;
