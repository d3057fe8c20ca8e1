import type { FastifyReply } from "fastify";
import { z } from "zod";
import type { Values } from "../schemas/json.js";
import {
  knowledgeBaseSchema,
  knowledgeDocumentPageSchema,
  knowledgeDocumentSchema,
  knowledgeSettingsSchema,
  metadataSchema,
  rebuildRequestSchema,
  searchRequestSchema,
  searchResultsSchema,
} from "../schemas/knowledge.js";
import type { Limits } from "../schemas/limits.js";
import { callerIdSchema, nameSchema } from "../schemas/names.js";
import { pageQuerySchema, pageSchemaOf } from "../schemas/page.js";
import { ChainyardError, messageOf } from "../src/base/errors.js";
import { parseData } from "../src/base/text/parse-data.js";
import type { Knowledge } from "../src/service/knowledge/knowledge.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";
import { readUpload, uploadMedia } from "./read-upload.js";

const basePath = "/v1/knowledge/:name";
const documentPath = `${basePath}/documents/:id`;
const baseParams = z.object({ name: nameSchema });
const documentParams = baseParams.extend({
  id: callerIdSchema.describe("Your own name for it, such as its file name"),
});
const deleted = { 204: z.undefined() };
const read = { access: "read" } as const;
const write = { access: "write" } as const;
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["knowledge"] });

export function knowledgeRoutes(server: Server, knowledge: Knowledge, limits: Limits): void {
  baseRoutes(server, knowledge);
  rebuildRoutes(server, knowledge);
  documentRoutes(server, knowledge, limits);

  const search = {
    ...named("searchKnowledge", "Search a knowledge base"),
    params: baseParams,
    body: searchRequestSchema,
    response: { 200: searchResultsSchema },
  };
  server.post(`${basePath}/search`, { schema: search, config: read }, async ({ caller, params, body }, reply) => ({
    data: await knowledge.search(caller.namespace, { ...body, knowledge: [params.name] }, untilHangUp(reply)),
  }));
}

function baseRoutes(server: Server, knowledge: Knowledge): void {
  const list = {
    ...named("listKnowledgeBases", "List the knowledge bases"),
    querystring: pageQuerySchema,
    response: { 200: pageSchemaOf(knowledgeBaseSchema, "KnowledgeBasePage") },
  };
  server.get("/v1/knowledge", { schema: list, config: read }, ({ caller, query }) =>
    knowledge.listBases(caller.namespace, query),
  );

  const put = {
    ...named("putKnowledgeBase", "Create a knowledge base, or change its settings"),
    params: baseParams,
    body: knowledgeSettingsSchema,
    response: { 200: knowledgeBaseSchema, 201: knowledgeBaseSchema },
  };
  server.put(basePath, { schema: put, config: write }, async ({ caller, params, body }, reply) => {
    const { base, created } = await knowledge.putBase(caller.namespace, params.name, body);
    return reply.code(created ? 201 : 200).send(base);
  });

  const get = {
    ...named("getKnowledgeBase", "Get a knowledge base"),
    params: baseParams,
    response: { 200: knowledgeBaseSchema },
  };
  server.get(basePath, { schema: get, config: read }, ({ caller, params }) =>
    knowledge.getBase(caller.namespace, params.name),
  );

  const remove = {
    ...named("deleteKnowledgeBase", "Delete a knowledge base and its documents"),
    params: baseParams,
    response: deleted,
  };
  server.delete(basePath, { schema: remove, config: write }, async ({ caller, params }, reply) => {
    await knowledge.deleteBase(caller.namespace, params.name);
    return reply.code(204).send();
  });
}

function rebuildRoutes(server: Server, knowledge: Knowledge): void {
  const start = {
    ...named("rebuildKnowledgeBase", "Index a knowledge base's passages again, or with another embedding model"),
    params: baseParams,
    body: rebuildRequestSchema,
    response: { 202: knowledgeBaseSchema },
  };
  server.post(`${basePath}/rebuild`, { schema: start, config: write }, async ({ caller, params, body }, reply) =>
    reply.code(202).send(await knowledge.rebuild(caller.namespace, params.name, body)),
  );

  const cancel = {
    ...named("cancelRebuild", "Cancel a knowledge base's rebuild, if one is under way"),
    params: baseParams,
    response: deleted,
  };
  server.delete(`${basePath}/rebuild`, { schema: cancel, config: write }, async ({ caller, params }, reply) => {
    await knowledge.cancelRebuild(caller.namespace, params.name);
    return reply.code(204).send();
  });
}

function documentRoutes(server: Server, knowledge: Knowledge, limits: Limits): void {
  const list = {
    ...named("listDocuments", "List a knowledge base's documents"),
    params: baseParams,
    querystring: pageQuerySchema,
    response: { 200: knowledgeDocumentPageSchema },
  };
  server.get(`${basePath}/documents`, { schema: list, config: read }, ({ caller, params, query }) =>
    knowledge.listDocuments(caller.namespace, params.name, query),
  );

  const put = {
    ...named("putDocument", "Store a document, in place of any with its id"),
    description:
      "The body is the file, or a form with it: text, Markdown, HTML, PDF, DOCX, XLSX, PPTX, CSV, JSON or e-mail, with its own Content-Type or a generic one.",
    params: documentParams,
    querystring: z.object({ metadata: z.string().optional().describe("A JSON object that searches can filter by") }),
    requestMedia: uploadMedia,
    response: { 200: knowledgeDocumentSchema, 201: knowledgeDocumentSchema },
  };
  const options = { schema: put, config: { ...write, rawBody: true }, bodyLimit: limits.document_bytes };
  server.put(documentPath, options, async (request, reply) => {
    const { caller, params, query } = request;
    const upload = await readUpload(request);
    const metadata = query.metadata ?? upload.fields.metadata;
    const file = {
      id: params.id,
      bytes: upload.file.content,
      contentType: upload.file.media_type,
      metadata: metadata ? parseMetadata(metadata, limits.json_depth) : undefined,
    };
    const { document, created } = await knowledge.putDocument(caller.namespace, params.name, file, untilHangUp(reply));
    return reply.code(created ? 201 : 200).send(document);
  });

  const get = {
    ...named("getDocument", "Describe a document"),
    params: documentParams,
    response: { 200: knowledgeDocumentSchema },
  };
  server.get(documentPath, { schema: get, config: read }, ({ caller, params }) =>
    knowledge.getDocument(caller.namespace, params.name, params.id),
  );

  const remove = { ...named("deleteDocument", "Delete a document"), params: documentParams, response: deleted };
  server.delete(documentPath, { schema: remove, config: write }, async ({ caller, params }, reply) => {
    await knowledge.deleteDocument(caller.namespace, params.name, params.id);
    return reply.code(204).send();
  });
}

function parseMetadata(text: string, maxDepth: number): Values {
  try {
    return metadataSchema.parse(parseData(text, { format: "json", maxDepth }));
  } catch (error) {
    const reason = error instanceof z.ZodError ? `It ${error.issues[0]?.message}.` : messageOf(error);
    throw new ChainyardError("invalid_request", `?metadata= must be a percent-encoded JSON object. ${reason}`);
  }
}

function untilHangUp(reply: FastifyReply): AbortSignal {
  const hangUp = new AbortController();
  clientOf(reply).onGone(() => hangUp.abort(new ChainyardError("cancelled", "The caller hung up.")));
  return hangUp.signal;
}
