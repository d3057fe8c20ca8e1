import { z } from "zod";
import {
  aliasRequestSchema,
  aliasResultSchema,
  chainPageSchema,
  chainSchema,
  checkResultSchema,
  putChainHeadersSchema,
  specBodySchema,
} from "../schemas/chain.js";
import { valuesSchema } from "../schemas/json.js";
import { aliasSchema, chainRefSchema, nameSchema } from "../schemas/names.js";
import { numberedPageQuerySchema, searchQuerySchema } from "../schemas/page.js";
import { specJsonSchema } from "../schemas/spec.js";
import type { Catalog } from "../src/service/catalog/catalog.js";
import type { Server } from "./platform/server.js";

// OpenAPI allows one name for a parameter in one place, so a bare name is called `ref` too.
const byName = z.object({ ref: nameSchema.describe("The chain's name") });
export const byRef = z.object({ ref: chainRefSchema.describe("`name`, `name@3` or `name@alias`") });
const byAlias = byName.extend({ alias: aliasSchema });

const tags = ["chains"];
const takesSpec = { body: specBodySchema, requestMedia: { "application/yaml": specBodySchema } };

export function chainRoutes(server: Server, catalog: Catalog): void {
  server.put(
    "/v1/chains/:ref",
    {
      schema: {
        operationId: "putChain",
        summary: "Check a chain and store it as a new version",
        tags,
        params: byName,
        headers: putChainHeadersSchema,
        ...takesSpec,
        response: { 200: chainSchema, 201: chainSchema },
      },
      config: { access: "write", takesSpec: true },
    },
    async ({ caller, params, body, headers }, reply) => {
      const precondition = { ifMatch: headers["if-match"], ifNoneMatch: headers["if-none-match"] };
      const { chain, created } = await catalog.put(caller.namespace, params.ref, body, precondition);
      return reply
        .code(created ? 201 : 200)
        .header("etag", `"${chain.version}"`)
        .send(chain);
    },
  );

  server.get(
    "/v1/chains",
    {
      schema: {
        operationId: "listChains",
        summary: "List each chain's latest version",
        tags,
        description: "`search` looks in names and descriptions.",
        querystring: searchQuerySchema,
        response: { 200: chainPageSchema },
      },
      config: { access: "read" },
    },
    ({ caller, query }) => catalog.list(caller.namespace, query),
  );

  server.get(
    "/v1/chains/:ref",
    {
      schema: {
        operationId: "getChain",
        summary: "Get a version of a chain",
        tags,
        params: byRef,
        response: { 200: chainSchema },
      },
      config: { access: "read" },
    },
    async ({ caller, params }, reply) => {
      const chain = await catalog.get(caller.namespace, params.ref);
      return reply.header("etag", `"${chain.version}"`).send(chain);
    },
  );

  server.get(
    "/v1/chains/:ref/versions",
    {
      schema: {
        operationId: "listChainVersions",
        summary: "List a chain's versions",
        tags,
        params: byName,
        querystring: numberedPageQuerySchema,
        response: { 200: chainPageSchema },
      },
      config: { access: "read" },
    },
    ({ caller, params, query }) => catalog.versions(caller.namespace, params.ref, query),
  );

  server.delete(
    "/v1/chains/:ref",
    {
      schema: {
        operationId: "deleteChain",
        summary: "Delete a chain",
        tags,
        params: byName,
        response: { 204: z.undefined() },
      },
      config: { access: "write" },
    },
    async ({ caller, params }, reply) => {
      await catalog.remove(caller.namespace, params.ref);
      return reply.code(204).send();
    },
  );

  server.put(
    "/v1/chains/:ref/aliases/:alias",
    {
      schema: {
        operationId: "putAlias",
        summary: "Point an alias at a version, and some of its runs at a canary",
        tags,
        params: byAlias,
        body: aliasRequestSchema,
        response: { 200: aliasResultSchema },
      },
      config: { access: "write" },
    },
    async ({ caller, params: { ref, alias }, body }) => {
      await catalog.setAlias(caller.namespace, ref, alias, body);
      return { name: ref, alias, version: body.version, canary: body.canary };
    },
  );

  server.delete(
    "/v1/chains/:ref/aliases/:alias",
    {
      schema: {
        operationId: "deleteAlias",
        summary: "Delete an alias",
        tags,
        params: byAlias,
        response: { 204: z.undefined() },
      },
      config: { access: "write" },
    },
    async ({ caller, params }, reply) => {
      await catalog.removeAlias(caller.namespace, params.ref, params.alias);
      return reply.code(204).send();
    },
  );

  server.post(
    "/v1/check",
    {
      schema: {
        operationId: "checkChain",
        summary: "Check a chain without storing it",
        tags,
        ...takesSpec,
        response: { 200: checkResultSchema },
      },
      config: { access: "read", takesSpec: true },
    },
    ({ caller, body }) => catalog.check(caller.namespace, body),
  );

  let specSchema: Record<string, unknown> | undefined;
  server.get(
    "/schema.json",
    {
      schema: {
        operationId: "getSpecSchema",
        summary: "Get the JSON Schema of specs, for editors",
        tags,
        response: { 200: valuesSchema },
      },
      config: { access: "public" },
    },
    () => {
      specSchema ??= specJsonSchema();
      return specSchema;
    },
  );
}
