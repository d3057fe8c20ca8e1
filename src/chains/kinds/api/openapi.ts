import { unescape as unescapePercent } from "node:querystring";
import { isObject, type Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import { ChainyardError } from "../../../base/errors.js";
import { parseData } from "../../../base/text/parse-data.js";
import { httpMethods } from "../../../connectors/http/request.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { type PathPattern, parametersOf, parsePattern } from "./path-pattern.js";

export interface Operation {
  method: string;
  path: string;
  pattern: PathPattern;
}

export interface OpenApi {
  /** Absolute or relative, with their variables' defaults filled in. */
  servers: string[];
  /** All of them, those with fewer parameters first, since a literal path wins over a templated one. */
  operations: Operation[];
  /** The allowed operations, as the model is shown them. */
  docs: string;
}

const mostDocsCharacters = 400_000;
const mostRefHops = 16;
const mostServers = 20;

const objectIn = (value: unknown): Values => (isObject(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textIn = (value: unknown): string => (typeof value === "string" ? value.trim() : "");
const fault = (message: string) => new ChainyardError("invalid_chain", message);

/** Reads OpenAPI 3 or Swagger 2, and reports what is wrong with it. */
export function checkOpenApi(spec: ApiSpec, compiler: CompileContext): OpenApi | undefined {
  try {
    const maxDepth = compiler.environment.settings.limits.json_depth;
    const document = typeof spec.openapi === "string" ? parseData(spec.openapi, { maxDepth }) : spec.openapi;
    if (isObject(document) && isObject(document.paths)) return read(document, spec);
    throw fault('It has no "paths". Give the OpenAPI document itself, not its address: nothing is fetched.');
  } catch (error) {
    if (!(error instanceof ChainyardError)) throw error;
    compiler.error("openapi", "invalid_field", `cannot be used. ${error.message}`);
    return undefined;
  }
}

function read(document: Values, { methods, fixed }: ApiSpec): OpenApi {
  const lines: string[] = [];
  const schemaRefs = new Set<string>();
  const operations: Operation[] = [];
  let room = mostDocsCharacters;

  // Every step pays from one allowance, so no arrangement of `$ref`s can multiply the work.
  function spend(characters: number): void {
    room -= characters;
    if (room < 0) throw fault(`It comes to over ${mostDocsCharacters} characters. Keep only the operations you need.`);
  }
  function write(...parts: (string | false)[]): void {
    const line = parts.filter(Boolean).join(" ");
    spend(line.length + 1);
    lines.push(line);
  }
  function resolve(value: unknown, hops = 0): Values {
    spend(1);
    const { $ref } = objectIn(value);
    if (typeof $ref !== "string") return objectIn(value);
    if (hops === mostRefHops) throw fault(`The $ref "${$ref}" leads in a circle.`);
    spend($ref.length);
    return resolve(lookUp(document, $ref), hops + 1);
  }
  /** A schema's `$ref`s stay as they are, and each is written out once at the end. */
  function show(schema: unknown): string {
    const json = toJson(schema, (key, value) => {
      if (key === "$ref" && typeof value === "string") schemaRefs.add(value);
      return value;
    });
    return json ?? "";
  }
  function describe(method: string, path: string, operation: Values, shared: unknown): void {
    write(`\n${method}`, path);
    for (const text of [operation.summary, operation.description]) if (textIn(text)) write(" ", textIn(text));
    const parameters = [...listIn(shared), ...listIn(operation.parameters)].map((parameter) => resolve(parameter));
    const distinct = new Map(parameters.map((one) => [`${textIn(one.in)} ${textIn(one.name)}`, one]));
    for (const [label, { name, in: place, required, description, schema, type, enum: values, items }] of distinct) {
      const pinned = place === "path" ? fixed?.path : place === "query" ? fixed?.query : fixed?.headers;
      const isPinned = pinned !== undefined && Object.hasOwn(pinned, textIn(name));
      spend(label.length);
      if (isPinned && place === "path")
        write(`  - ${label}: leave {${textIn(name)}} in the URL; it is filled in for you`);
      if (isPinned) continue;
      const shape = show(schema ?? (type === undefined ? undefined : { type, enum: values, items }));
      write(`  - ${label}`, required === true && "(required)", shape, textIn(description));
    }
    const content = objectIn(resolve(operation.requestBody).content);
    const mediaTypes = Object.keys(content);
    spend(mediaTypes.length);
    const mediaType = mediaTypes.find((one) => one.includes("json")) ?? mediaTypes[0];
    if (mediaType !== undefined) write(`  - body (${mediaType})`, show(objectIn(content[mediaType]).schema));
  }

  const { title, description } = objectIn(document.info);
  write(textIn(title), textIn(description).slice(0, 2000));
  for (const [path, written] of Object.entries(objectIn(document.paths))) {
    if (!path.startsWith("/")) continue;
    const item = resolve(written);
    const pattern = parsePattern(path);
    for (const method of httpMethods) {
      const operation = item[method.toLowerCase()];
      if (!isObject(operation)) continue;
      operations.push({ method, path, pattern });
      if (methods.some((allowed) => allowed === method)) describe(method, path, operation, item.parameters);
    }
  }
  if (!operations.some(({ method }) => methods.some((allowed) => allowed === method))) {
    throw fault(`It has no operation with the allowed methods (${methods.join(", ")}). Set "methods".`);
  }
  // Showing one schema may add others, which this loop then reaches.
  for (const ref of schemaRefs) write(`\n${ref}:`, show(lookUp(document, ref)));
  const ranked = operations.map((operation) => ({ operation, rank: parametersOf(operation.pattern).length }));
  return {
    servers: serversOf(document),
    operations: ranked.sort((a, b) => a.rank - b.rank).map(({ operation }) => operation),
    docs: lines.join("\n").trim(),
  };
}

function lookUp(document: Values, ref: string): unknown {
  if (!ref.startsWith("#/")) throw fault(`The $ref "${ref}" leads outside the document. Bundle it into one file.`);
  let value: unknown = document;
  for (const segment of ref.slice(2).split("/")) {
    const key = unescapePercent(segment).replaceAll("~1", "/").replaceAll("~0", "~");
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) {
      throw fault(`The $ref "${ref}" leads to nothing.`);
    }
    value = Reflect.get(value, key);
  }
  return value;
}

function serversOf({ servers, host, basePath, schemes }: Values): string[] {
  if (!Array.isArray(servers) || servers.length === 0) {
    const scheme = listIn(schemes).includes("http") && !listIn(schemes).includes("https") ? "http" : "https";
    return [(textIn(host) && `${scheme}://${textIn(host)}`) + textIn(basePath)];
  }
  return servers.slice(0, mostServers).map((server) => {
    const { url, variables } = objectIn(server);
    const fill = (_: string, name: string) => {
      const value = objectIn(objectIn(variables)[name]).default;
      return typeof value === "number" ? String(value) : textIn(value).slice(0, 200);
    };
    return textIn(url)
      .slice(0, 2000)
      .replace(/\{([^{}]+)\}/g, fill);
  });
}
