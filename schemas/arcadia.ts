import { z } from "zod";
import { callerIdSchema, chainRefSchema } from "./names.js";
import { faultSchema } from "./problem.js";
import { timeSchema } from "./run.js";
import { runOptionsSchema } from "./run-request.js";

const conversationIdSchema = z.preprocess((id) => id || undefined, callerIdSchema.optional()).optional();

export const arcadiaChatRequestSchema = z
  .object({
    query: z.string().min(1).describe("Goes to the chain's main input"),
    response_mode: z.enum(["blocking", "streaming"]).optional().describe("By default, blocking"),
    app_name: chainRefSchema.describe("The chain"),
    app_namespace: z.string().nullish(),
    conversation_id: conversationIdSchema.describe("Left out or empty, it starts a conversation"),
    conversion_id: conversationIdSchema.describe("The old spelling of `conversation_id`"),
    files: z
      .array(callerIdSchema)
      .nullish()
      .describe("Files to attach: the ids of uploads, or the names of those to this conversation"),
    tokens: runOptionsSchema.shape.tokens,
  })
  .meta({ id: "ArcadiaChatRequest", description: "Other fields are ignored" });

export const arcadiaFileFormSchema = z.object({
  app_name: chainRefSchema.describe("The chain"),
  app_namespace: z.string().optional(),
  conversation_id: conversationIdSchema.describe("Left out or empty, the reply gives a new one"),
});

const arcadiaReferenceSchema = z
  .object({ content: z.string(), score: z.number(), file_name: z.string(), page_number: z.int().optional() })
  .meta({ id: "ArcadiaReference" });

export const arcadiaMessageSchema = z
  .object({
    conversation_id: z.string(),
    conversion_id: z.string().optional().describe("The same, for a request that used the old spelling"),
    message_id: z.string().describe("The run's id"),
    message: z.string().describe("The answer, or in a stream its next piece"),
    created_at: timeSchema,
    references: z.array(arcadiaReferenceSchema).optional(),
    action: z.string().optional().describe("UPLOAD, in the reply to one"),
    document: z
      .object({ id: z.string(), name: z.string().optional(), object: z.string().describe("What `files` takes") })
      .meta({ id: "ArcadiaDocument" })
      .optional(),
  })
  .meta({ id: "ArcadiaMessage" });

export const arcadiaErrorSchema = z.object({ error: z.string() }).meta({ id: "ArcadiaError" });

const placeFields = { namespace: z.string(), name: z.string() };

const importedChainSchema = z
  .object({
    ...placeFields,
    version: z.int(),
    warnings: z.array(faultSchema).describe("What was not carried over. A path starts with the manifest's index"),
  })
  .meta({ id: "ImportedChain" });

export const arcadiaImportSchema = z
  .object({
    data: z.array(importedChainSchema),
    knowledge: z
      .array(z.object(placeFields).meta({ id: "ImportedKnowledgeBase" }))
      .describe("The knowledge bases that were created, with no documents yet"),
    warnings: z.array(faultSchema).describe("About the manifests that are part of no chain"),
  })
  .meta({ id: "ArcadiaImport" });

export type ArcadiaMessage = z.infer<typeof arcadiaMessageSchema>;
export type ArcadiaImport = z.infer<typeof arcadiaImportSchema>;
