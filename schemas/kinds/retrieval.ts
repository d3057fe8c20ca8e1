import { z } from "zod";
import { valuesSchema } from "../json.js";
import { nameSchema } from "../names.js";
import { kindSchema, modelFields } from "./fields.js";
import { promptFields } from "./llm.js";

const searchFields = {
  knowledge: z.array(nameSchema).min(1).describe("The knowledge bases to search"),
  top_k: z.int().min(1).max(100).default(5).describe("The most passages"),
  score_threshold: z.number().min(0).max(1).optional().describe("The least score of a passage"),
  filter: valuesSchema.optional().describe("`{key: value or list}` over the documents' metadata, with templates"),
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
