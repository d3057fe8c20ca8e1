import { z } from "zod";
import { callerIdSchema, nameSchema } from "./names.js";
import { numberedPageQuerySchema, pageQuerySchema, pageSchemaOf } from "./page.js";
import { timeSchema } from "./run.js";

export const conversationSchema = z
  .object({
    id: z.string(),
    chain: z.string().describe("The name of the chain that it belongs to"),
    user: z.string().optional(),
    created_at: timeSchema,
    updated_at: timeSchema,
  })
  .meta({ id: "Conversation" });

const messageSchema = z
  .object({
    role: z.string().describe("user or assistant"),
    content: z.string(),
    run_id: z.string(),
    created_at: timeSchema,
  })
  .meta({ id: "Message" });

export const conversationPageSchema = pageSchemaOf(conversationSchema, "ConversationPage");
export const messagePageSchema = pageSchemaOf(messageSchema, "MessagePage");

export const ownerQuerySchema = z.object({
  user: callerIdSchema.optional().describe("Given, a conversation of any other user is not found"),
});

export const conversationFilterSchema = pageQuerySchema.extend({
  user: callerIdSchema.optional(),
  chain: nameSchema.optional(),
});

export const messageQuerySchema = numberedPageQuerySchema.extend({
  ...ownerQuerySchema.shape,
  step: z.string().min(1).max(200).optional().describe("Gives that step's own memory"),
});

export type Conversation = z.infer<typeof conversationSchema>;
export type ConversationMessage = z.infer<typeof messageSchema>;
export type ConversationFilter = z.infer<typeof conversationFilterSchema>;
export type MessageQuery = z.infer<typeof messageQuerySchema>;
