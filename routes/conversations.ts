import { z } from "zod";
import {
  conversationFilterSchema,
  conversationPageSchema,
  conversationSchema,
  messagePageSchema,
  messageQuerySchema,
  ownerQuerySchema,
} from "../schemas/conversation.js";
import { callerIdSchema } from "../schemas/names.js";
import type { Conversations } from "../src/service/conversations.js";
import type { Server } from "./platform/server.js";

const tags = ["conversations"];
const ofConversation = { tags, params: z.object({ id: callerIdSchema }), querystring: ownerQuerySchema };

export function conversationRoutes(server: Server, conversations: Conversations): void {
  server.get(
    "/v1/conversations",
    {
      schema: {
        operationId: "listConversations",
        summary: "List conversations",
        tags,
        querystring: conversationFilterSchema,
        response: { 200: conversationPageSchema },
      },
      config: { access: "read", subject: "user" },
    },
    ({ caller, query }) =>
      conversations.list(caller.namespace, {
        ...query,
        user: caller.userFor(query.user),
        chains: caller.visibleChains,
      }),
  );

  server.get(
    "/v1/conversations/:id",
    {
      schema: {
        operationId: "getConversation",
        summary: "Get a conversation",
        ...ofConversation,
        response: { 200: conversationSchema },
      },
      config: { access: "read", subject: "user" },
    },
    ({ caller, params, query }) =>
      conversations.get(caller.namespace, params.id, caller.userFor(query.user), caller.visibleChains),
  );

  server.get(
    "/v1/conversations/:id/messages",
    {
      schema: {
        operationId: "listMessages",
        summary: "List a conversation's messages, oldest first",
        ...ofConversation,
        querystring: messageQuerySchema,
        response: { 200: messagePageSchema },
      },
      config: { access: "read", subject: "user" },
    },
    ({ caller, params, query }) => {
      // A step's own memory is part of the trace.
      if (query.step !== undefined) caller.require("read");
      const asked = { ...query, user: caller.userFor(query.user) };
      return conversations.messages(caller.namespace, params.id, asked, caller.visibleChains);
    },
  );

  server.delete(
    "/v1/conversations/:id",
    {
      schema: {
        operationId: "deleteConversation",
        summary: "Delete a conversation and its runs",
        ...ofConversation,
        response: { 204: z.undefined() },
      },
      config: { access: "write", subject: "user" },
    },
    async ({ caller, params, query }, reply) => {
      await conversations.remove(caller.namespace, params.id, caller.userFor(query.user), caller.visibleChains);
      return reply.code(204).send();
    },
  );

  server.delete(
    "/v1/users/:user",
    {
      schema: {
        operationId: "eraseUser",
        summary: "Erase a user's keys, conversations, runs and traces",
        tags,
        params: z.object({ user: callerIdSchema }),
        response: { 204: z.undefined() },
      },
      config: { access: "write" },
    },
    async ({ caller, params }, reply) => {
      await conversations.eraseUser(caller.namespace, params.user);
      return reply.code(204).send();
    },
  );
}
