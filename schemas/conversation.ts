import { z } from "zod";
import { runFileSchema } from "./file.js";
import { valuesSchema } from "./json.js";
import { callerIdSchema, nameSchema } from "./names.js";
import { numberedPageQuerySchema, pageSchemaOf, searchQuerySchema } from "./page.js";
import { timeSchema } from "./run.js";

export const conversationSchema = z
  .object({
    id: z.string(),
    chain: z.string().describe("The name of the chain that it belongs to"),
    user: z.string().optional(),
    first_message: z.string().optional().describe("Its first 200 characters"),
    state: valuesSchema.optional().describe("What its chain has remembered. Lists leave it out"),
    created_at: timeSchema,
    updated_at: timeSchema,
  })
  .meta({ id: "Conversation" });

const messageSchema = z
  .object({
    role: z.string().describe("user or assistant"),
    content: z.string(),
    files: z.array(runFileSchema).optional(),
    run_id: z.string(),
    status: z.string().optional().describe("Given for a message that has no answer: its run's status"),
    created_at: timeSchema,
  })
  .meta({ id: "Message" });

export const conversationPageSchema = pageSchemaOf(conversationSchema, "ConversationPage");
export const messagePageSchema = pageSchemaOf(messageSchema, "MessagePage");

export const ownerQuerySchema = z.object({
  user: callerIdSchema.optional().describe("Given, a conversation of any other user is not found"),
});

export const conversationFilterSchema = searchQuerySchema.extend({
  user: callerIdSchema.optional(),
  chain: nameSchema.optional(),
});

export const messageQuerySchema = numberedPageQuerySchema.extend({
  ...ownerQuerySchema.shape,
  include: z.enum(["unanswered"]).optional().describe("Adds the user's messages whose runs are unfinished or failed"),
  step: z.string().min(1).max(200).optional().describe("Gives that step's own memory"),
});

export type Conversation = z.infer<typeof conversationSchema>;
export type ConversationMessage = z.infer<typeof messageSchema>;
export type ConversationFilter = z.infer<typeof conversationFilterSchema>;
export type MessageQuery = z.infer<typeof messageQuerySchema>;
