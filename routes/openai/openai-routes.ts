import { z } from "zod";
import type { ChainSummary } from "../../schemas/chain.js";
import { toJson } from "../../schemas/json-text.js";
import { chainRefSchema } from "../../schemas/names.js";
import {
  completionChunkSchema,
  completionRequestSchema,
  completionSchema,
  modelListSchema,
  modelSchema,
  type OpenAiModel,
  openAiErrorSchema,
} from "../../schemas/openai.js";
import { runHeadersSchema } from "../../schemas/run-request.js";
import { ChainyardError } from "../../src/base/errors.js";
import type { Catalog } from "../../src/service/catalog/catalog.js";
import { requireChains } from "../../src/service/keys/rights.js";
import type { RunOrder } from "../../src/service/runs/order.js";
import type { Answers } from "../answers.js";
import type { Server } from "../platform/server.js";
import { runnableChains } from "../runnable-chains.js";
import { chunkWriter, completionOf, secondsOf } from "./completion.js";
import { openAiError } from "./openai-error.js";
import { readMessages } from "./read-messages.js";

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
      config,
    },
    async ({ caller, body, headers }, reply) => {
      const { model, inputs, vars, tokens, budget } = body;
      const order: RunOrder = {
        namespace: caller.namespace,
        chain: refOf(model),
        ...readMessages(body.messages),
        inputs,
        vars,
        tokens,
        budget,
        user: body.user ?? body.safety_identifier ?? undefined,
        metadata: body.metadata ?? undefined,
        idempotencyKey: headers["idempotency-key"],
      };
      if (!body.stream) return completionOf(await answers.whole(reply, order), model);
      const withUsage = body.stream_options?.include_usage === true;
      await answers.stream(reply, order, (stream, run) => chunkWriter(stream, run, model, withUsage));
      return reply;
    },
  );
}

/** Clients expect 404 for any model that is not there, such as `meta/llama:8b`. */
function refOf(model: string): string {
  if (chainRefSchema.safeParse(model).success) return model;
  const message = `There is no chain ${toJson(model.slice(0, 200))}. GET /v1/models lists them.`;
  throw new ChainyardError("not_found", message);
}

function modelOf(id: string, { created_at, description }: ChainSummary, namespace: string): OpenAiModel {
  return { id, object: "model", created: secondsOf(created_at), owned_by: namespace, description };
}
