import { STATUS_CODES } from "node:http";
import { createRequire } from "node:module";
import swagger from "@fastify/swagger";
import fastify, { type FastifySchema, type RouteOptions } from "fastify";
import { ZodType, z } from "zod";
import { isObject, type Values } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";
import { nameSchema } from "../../schemas/names.js";
import { problemSchema } from "../../schemas/problem.js";
import { convertSchemas, dereference } from "./openapi-schemas.js";

type Media = Record<string, ZodType>;

const namespaceHeader = z.object({
  namespace: nameSchema.optional().describe("The namespace to act in, for a key that is not bound to one"),
});
const foreignError = z.looseObject({}).describe("An error in this protocol's own shape");

/**
 * The OpenAPI document of these routes. It is version 3.0, the newest that every common generator reads.
 * @fastify/swagger watches a scratch server that never listens, so the real one starts without loading it.
 */
export async function describeApi(allRoutes: RouteOptions[]): Promise<Values> {
  const routes = allRoutes.filter(({ method, schema }) => method !== "HEAD" && schema?.operationId && !schema.hide);
  const requests = convertSchemas([namespaceHeader, ...routes.flatMap(requestSchemasOf)], "input");
  const responses = convertSchemas(routes.flatMap(responseSchemasOf), "output");
  const components = mergeComponents(requests.components, responses.components);
  const fieldsOf = (schema: unknown) =>
    schema instanceof ZodType ? dereference(requests.schemas.get(schema) ?? {}, requests.components) : undefined;

  const scratch = fastify({ exposeHeadRoutes: false });
  scratch.setValidatorCompiler(() => () => true).setSerializerCompiler(() => String);
  await scratch.register(swagger, { openapi: frontMatter() });
  for (const route of routes) {
    const { operationId, summary, description, tags, params, querystring, headers } = route.schema ?? {};
    const access = route.config?.access;
    const body = requestMediaOf(route);
    const parts = {
      params: fieldsOf(params),
      querystring: fieldsOf(querystring),
      headers: mergeFields(fieldsOf(headers), access === "public" ? undefined : fieldsOf(namespaceHeader)),
      body: Object.keys(body).length > 0 ? { content: contentOf(body, requests.schemas) } : undefined,
    };
    const schema: FastifySchema = {
      ...{ operationId, summary, description, tags },
      ...Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined)),
      ...(access !== "public" && access !== "key" && { "x-scope": access }),
      security: access === "public" ? [] : [{ bearer: [] }],
      response: responsesOf(route, responses.schemas),
    };
    scratch.route({ method: route.method, url: route.url, schema, handler() {} });
  }
  await scratch.ready();
  const document: Values = { ...scratch.swagger() };
  await scratch.close();

  markOptionalBodies(document, routes);
  return { ...document, components: { ...frontMatter().components, schemas: components } };
}

function frontMatter() {
  const { version, description, license } = createRequire(import.meta.url)("#package.json");
  const bearer = { type: "http", scheme: "bearer", description: "Needed once the service has a key" } as const;
  return {
    openapi: "3.0.3",
    info: { title: "Chainyard", version, description, license: { name: license } },
    components: { securitySchemes: { bearer } },
  };
}

function requestMediaOf({ schema }: RouteOptions): Media {
  return { ...(schema?.body instanceof ZodType && { "application/json": schema.body }), ...schema?.requestMedia };
}

function responseMediaOf({ schema, config }: RouteOptions): Record<string, Media> {
  const byStatus: Record<string, Media> = {};
  for (const [status, body] of Object.entries(schema?.response ?? {})) {
    byStatus[status] = status === "204" ? {} : { "application/json": body };
  }
  if (schema?.responseMedia || Object.keys(byStatus).length === 0)
    byStatus[200] = { ...byStatus[200], ...schema?.responseMedia };
  byStatus.default ??= config?.renderError
    ? { "application/json": foreignError }
    : { "application/problem+json": problemSchema };
  return byStatus;
}

function requestSchemasOf(route: RouteOptions): ZodType[] {
  const { params, querystring, headers } = route.schema ?? {};
  return [params, querystring, headers, ...Object.values(requestMediaOf(route))].filter(
    (part) => part instanceof ZodType,
  );
}

function responseSchemasOf(route: RouteOptions): ZodType[] {
  return [...Object.values(responseMediaOf(route)).flatMap(Object.values), ...(route.schema?.components ?? [])];
}

function contentOf(media: Media, converted: Map<ZodType, Values>): Values {
  return Object.fromEntries(Object.entries(media).map(([type, schema]) => [type, { schema: converted.get(schema) }]));
}

function responsesOf(route: RouteOptions, converted: Map<ZodType, Values>): Values {
  const entries = Object.entries(responseMediaOf(route)).map(([status, media]) => {
    const description = STATUS_CODES[status] ?? "An error";
    const empty = Object.keys(media).length === 0;
    return [status, empty ? { description, type: "null" } : { description, content: contentOf(media, converted) }];
  });
  return Object.fromEntries(entries);
}

function mergeFields(own: Values | undefined, more: Values | undefined): Values | undefined {
  if (!isObject(own?.properties) || !isObject(more?.properties)) return own ?? more;
  return { ...own, properties: { ...more.properties, ...own.properties } };
}

/** A schema that goes both ways keeps one name: what a request may leave out is optional, and it stays open. */
function mergeComponents(requests: Record<string, Values>, responses: Record<string, Values>): Record<string, Values> {
  const open = (schema: Values): Values =>
    fromJson(toJson(schema, (key, value) => (key === "additionalProperties" && value === false ? undefined : value)));
  const merged = { ...responses };
  for (const [name, schema] of Object.entries(requests)) merged[name] = name in responses ? open(schema) : schema;
  return Object.fromEntries(Object.entries(merged).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** @fastify/swagger calls every body required. */
function markOptionalBodies({ paths }: Values, routes: RouteOptions[]): void {
  const operations = Object.values(isObject(paths) ? paths : {})
    .filter(isObject)
    .flatMap(Object.values);
  for (const { schema } of routes) {
    if (
      !(schema?.body instanceof z.ZodObject || schema?.body instanceof z.ZodOptional) ||
      !schema.body.safeParse({}).success
    )
      continue;
    const operation = operations.find(({ operationId }) => operationId === schema.operationId);
    if (operation?.requestBody) operation.requestBody.required = false;
  }
}
