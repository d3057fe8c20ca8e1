import { z } from "zod";
import type { ChainSummary } from "../../schemas/chain.js";
import {
  completionChunkSchema,
  completionRequestSchema,
  completionSchema,
  modelListSchema,
  modelSchema,
  type OpenAiModel,
  openAiErrorSchema,
} from "../../schemas/openai.js";
import { responseEventSchema, responseRequestSchema, responseSchema } from "../../schemas/openai-responses.js";
import { runHeadersSchema } from "../../schemas/run-request.js";
import type { Catalog } from "../../src/service/catalog/catalog.js";
import { requireChains } from "../../src/service/keys/rights.js";
import type { ChatOrder } from "../../src/service/runs/chat-order.js";
import type { Answers } from "../answers.js";
import type { Server } from "../platform/server.js";
import { runnableChains } from "../runnable-chains.js";
import { contentOf, inFormat, readFormat, secondsOf } from "./answer.js";
import { chunkWriter, completionOf } from "./completion.js";
import { openAiError } from "./openai-error.js";
import { readChatMessage } from "./read-content.js";
import { readItems } from "./read-items.js";
import { readOrder, refOf, userOf } from "./read-order.js";
import { ResponseWriter, readMessageId, responseOf } from "./response.js";

const tags = ["openai"];
/** Chat clients list the models before they send anything, so the scope that runs a chain also lists them. */
const config = { access: "run", subject: "order", renderError: openAiError } as const;

/** Each stored chain as a model of OpenAI's API. */
export function openAiRoutes(server: Server, catalog: Catalog, answers: Answers): void {
  server.get(
    "/v1/models",
    {
      schema: {
        operationId: "listModels",
        summary: "List the chains as OpenAI models",
        tags,
        response: { 200: modelListSchema, default: openAiErrorSchema },
      },
      config,
    },
    async ({ caller }) => {
      const data: OpenAiModel[] = [];
      let cursor: string | undefined;
      do {
        const page = await runnableChains(catalog, caller, { limit: 1000, cursor });
        data.push(...page.data.map((chain) => modelOf(chain.name, chain, caller.namespace)));
        cursor = page.next_cursor;
      } while (cursor !== undefined);
      return { object: "list", data };
    },
  );

  server.get(
    "/v1/models/:id",
    {
      schema: {
        operationId: "getModel",
        summary: "Get a chain as an OpenAI model",
        tags,
        params: z.object({ id: completionRequestSchema.shape.model }),
        response: { 200: modelSchema, default: openAiErrorSchema },
      },
      config,
    },
    async ({ caller: { namespace, rights }, params: { id } }) => {
      requireChains(rights, [refOf(id)]);
      return modelOf(id, await catalog.get(namespace, id), namespace);
    },
  );

  server.post(
    "/v1/chat/completions",
    {
      schema: {
        operationId: "createChatCompletion",
        summary: "Run a chain as an OpenAI chat completion",
        description: "No conversation is kept: the earlier messages are the history.",
        tags,
        headers: runHeadersSchema,
        body: completionRequestSchema,
        response: { 200: completionSchema, default: openAiErrorSchema },
        responseMedia: { "text/event-stream": completionChunkSchema },
      },
      config: { ...config, takesFiles: true },
    },
    async ({ caller, body, headers }, reply) => {
      const { model } = body;
      const format = readFormat(body.response_format);
      const order: ChatOrder = {
        ...readOrder(body, body.messages.map(readChatMessage), "/messages"),
        namespace: caller.namespace,
        idempotencyKey: headers["idempotency-key"],
      };
      if (!body.stream) return completionOf(await answers.whole(reply, order), model, format);
      const withUsage = body.stream_options?.include_usage === true;
      await answers.stream(reply, order, (stream, run) => inFormat(chunkWriter(stream, run, model, withUsage), format));
      return reply;
    },
  );

  server.post(
    "/v1/responses",
    {
      schema: {
        operationId: "createResponse",
        summary: "Run a chain as an OpenAI response",
        description: "No conversation is kept: the earlier items are the history.",
        tags,
        headers: runHeadersSchema,
        body: responseRequestSchema,
        response: { 200: responseSchema, default: openAiErrorSchema },
        responseMedia: { "text/event-stream": responseEventSchema },
      },
      config: { ...config, takesFiles: true },
    },
    async ({ caller, body, headers }, reply) => {
      const format = readFormat(body.text?.format);
      const messages = await readItems(body, async (itemId) => {
        const item = readMessageId(itemId);
        const run = item && (await answers.earlier(caller, item.runId, refOf(body.model), userOf(body)));
        return run && contentOf(run, item?.format);
      });
      const order: ChatOrder = {
        ...readOrder(body, messages, "/input"),
        namespace: caller.namespace,
        idempotencyKey: headers["idempotency-key"],
      };
      if (!body.stream) return responseOf(await answers.whole(reply, order), body, format);
      await answers.stream(reply, order, (stream, run) =>
        inFormat(new ResponseWriter(stream, run, body, format), format),
      );
      return reply;
    },
  );
}

function modelOf(id: string, { created_at, description }: ChainSummary, namespace: string): OpenAiModel {
  return { id, object: "model", created: secondsOf(created_at), owned_by: namespace, description };
}
