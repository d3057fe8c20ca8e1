import { type UiRequest, uiChunkSchema, uiRequestSchema } from "../../schemas/ui-messages.js";
import { digestOfValue } from "../../src/base/digest.js";
import type { ChatOrder } from "../../src/service/runs/chat-order.js";
import type { Answers } from "../answers.js";
import { byRef } from "../chains.js";
import { fileAt, refusal } from "../foreign-request.js";
import type { Server } from "../platform/server.js";
import { UiMessageWriter } from "./ui-message-writer.js";

/** What the AI SDK's `useChat` talks to. */
export function uiMessagesRoute(server: Server, answers: Answers): void {
  server.post(
    "/v1/chains/:ref/ui-messages",
    {
      schema: {
        operationId: "sendUiMessage",
        summary: "Send a message as the AI SDK's useChat does",
        tags: ["runs"],
        params: byRef,
        body: uiRequestSchema,
        responseMedia: { "text/event-stream": uiChunkSchema },
      },
      config: { access: "run", subject: "order", takesFiles: true },
    },
    async ({ caller, params, body }, reply) => {
      const { id: conversation, messages = [], message, trigger, ...options } = body;
      const { id, ...said } = readLastMessage(body);
      const order: ChatOrder = {
        ...options,
        ...said,
        namespace: caller.namespace,
        chain: params.ref,
        conversation: { id: conversation },
        named: id ? { id, digest: digestOfValue(said), regenerate: trigger === "regenerate-message" } : undefined,
        showsActions: true,
        // The chat's stop button is a hang-up.
        on_disconnect: "cancel",
      };
      const shownCalls = new Set(messages.flatMap(({ parts }) => parts.flatMap((part) => part.toolCallId ?? [])));
      reply.header("x-vercel-ai-ui-message-stream", "v1");
      await answers.stream(reply, order, (stream, run) => new UiMessageWriter(stream, run, shownCalls));
      return reply;
    },
  );
}

function readLastMessage({ messages = [], message }: UiRequest) {
  const [last, path] = message ? [message, "/message"] : [messages.at(-1), `/messages/${messages.length - 1}`];
  if (!last) throw refusal("/messages", "is empty. Send the user's message.");
  if (last.role !== "user") throw refusal(`${path}/role`, "must be user: a chain cannot continue any other message.");
  const files = last.parts.flatMap(({ type, url, filename, mediaType }, index) =>
    type === "file" ? fileAt(`${path}/parts/${index}`, { url, name: filename, media_type: mediaType }) : [],
  );
  const texts = last.parts.flatMap(({ type, text = "" }) => (type === "text" ? text : []));
  return { id: last.id, message: texts.join("\n"), files: files[0] && files };
}
