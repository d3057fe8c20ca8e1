import { z } from "zod";
import { valuesSchema } from "./json.js";
import { callerIdSchema } from "./names.js";
import { runOptionsSchema } from "./run-request.js";

const partSchema = z
  .object({
    type: z.string().describe("Of the last message, `text` and `file` are read"),
    text: z.string().optional(),
    url: z.string().optional().describe("A file's content, as a data: URL"),
    mediaType: z.string().optional(),
    filename: z.string().optional(),
    toolCallId: z.string().optional(),
  })
  .meta({ id: "UiMessagePart" });

const messageSchema = z
  .object({ id: callerIdSchema.optional(), role: z.string(), parts: z.array(partSchema) })
  .meta({ id: "UiMessage" });

const { user, vars, tokens, budget, metadata, store } = runOptionsSchema.shape;

export const uiRequestSchema = z
  .object({
    id: callerIdSchema.describe("The chat's id, which is the conversation"),
    messages: z.array(messageSchema).optional().describe("Only the last is read: the history is the conversation's"),
    message: messageSchema.optional().describe("Stands in for `messages`"),
    trigger: z.string().optional().describe("`regenerate-message` asks for a new answer to the last message"),
    inputs: valuesSchema.optional().describe("The chain's other inputs"),
    user,
    vars,
    tokens,
    budget,
    metadata,
    store,
  })
  .meta({ id: "UiMessagesRequest", description: "What the AI SDK's `useChat` sends. Other fields are ignored" });

export const uiChunkSchema = z
  .looseObject({ type: z.string() })
  .meta({ id: "UiMessageChunk", description: "An event of the AI SDK's UI message stream" });

export type UiRequest = z.infer<typeof uiRequestSchema>;
export type UiChunk = z.infer<typeof uiChunkSchema>;
