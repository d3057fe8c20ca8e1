import { z } from "zod";
import { filterSchema, scoreThresholdSchema, topKSchema } from "../knowledge.js";
import { nameSchema } from "../names.js";
import { kindSchema, modelFields } from "./fields.js";
import { promptFields } from "./llm.js";

const searchFields = {
  knowledge: z.array(nameSchema).min(1).max(32).describe("The knowledge bases to search"),
  top_k: topKSchema,
  score_threshold: scoreThresholdSchema,
  filter: filterSchema.optional().describe("`{key: value or list}` over the documents' metadata, with templates"),
};

export const retrieveSchema = kindSchema("retrieve", "Finds passages in documents", searchFields);

export const retrievalQaSchema = kindSchema("retrieval_qa", "Answers a question from documents", {
  ...searchFields,
  ...promptFields,
  no_documents_reply: z.string().optional().describe("The answer, with no model call, when nothing is found"),
  ...modelFields,
});

export type RetrieveSpec = z.infer<typeof retrieveSchema>;
export type RetrievalQaSpec = z.infer<typeof retrievalQaSchema>;
