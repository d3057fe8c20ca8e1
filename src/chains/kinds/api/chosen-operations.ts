import { isObject, type Values } from "../../../../schemas/json.js";
import { fromJson, toJson } from "../../../../schemas/json-text.js";
import type { Limits } from "../../../../schemas/limits.js";
import { mapChildren } from "../../../../schemas/spec.js";
import { ChainyardError } from "../../../base/errors.js";
import { type ParseOptions, parseData } from "../../../base/text/parse-data.js";
import { nearestName } from "../../../base/text/suggest.js";
import { keysOf, OpenApiDocument, objectAt } from "./document.js";
import { namesOf, type Route, routesOf } from "./operations.js";
import { matchPattern, segmentsOf } from "./path-pattern.js";

export type DocumentLimits = Pick<Limits, "json_depth" | "openapi_bytes" | "spec_bytes">;

const keptFields = ["openapi", "swagger", "info", "servers", "host", "basePath", "schemes", "consumes"];
/** Where what a `$ref` into another path leads to is kept, since that path may not be. */
const sharedPaths = "x-shared-paths";
const mostYamlItems = 1_500_000;

/** Reads a spec, or a request with one in it, however large its OpenAPI documents are. It may take seconds. */
export function parseLargeSpec(text: string, format: ParseOptions["format"], limits: DocumentLimits): unknown {
  const spec = parseData(text, { format, maxDepth: limits.json_depth, mostYamlItems });
  return isObject(spec) ? withChosenOperations(spec, limits, mostYamlItems) : spec;
}

/**
 * An unchecked spec with each OpenAPI document cut down to its `operations`, which is all of it that is stored. Doing
 * it again changes nothing. What is wrong with a document is left for the check to report.
 */
export function withChosenOperations(spec: Values, limits: DocumentLimits, yamlItems?: number): Values {
  function narrow(api: unknown, pointer: string): unknown {
    if (!isObject(api) || api.openapi === undefined) return api;
    const { openapi, operations } = api;
    const bytes = Buffer.byteLength(typeof openapi === "string" ? openapi : toJson(openapi));
    const tooLarge = (why: string) => new ChainyardError("too_large", `${pointer}/openapi is over ${why}`);
    if (bytes > limits.openapi_bytes) throw tooLarge(`limits.openapi_bytes (${limits.openapi_bytes} bytes).`);
    const fits = bytes <= limits.spec_bytes;
    if (!Array.isArray(operations)) {
      if (fits) return api;
      throw tooLarge(
        `limits.spec_bytes (${limits.spec_bytes} bytes). Name the operations that you need in "operations".`,
      );
    }
    try {
      const options = { maxDepth: limits.json_depth, mostYamlItems: yamlItems };
      const root = typeof openapi === "string" ? parseData(openapi, options) : openapi;
      return isObject(root) && isObject(root.paths) ? { ...api, openapi: narrowed(root, operations.map(String)) } : api;
    } catch (error) {
      if (!(error instanceof ChainyardError)) throw error;
      if (fits) return api;
      throw new ChainyardError("invalid_chain", `${pointer}/openapi cannot be used. ${error.message}`);
    }
  }
  function visit(chain: Values, pointer: string): Values {
    const copy = mapChildren(chain, pointer, visit);
    if (Array.isArray(copy.apis)) copy.apis = copy.apis.map((api, index) => narrow(api, `${pointer}/apis/${index}`));
    return copy.type === "api" ? objectAt(narrow(copy, pointer)) : copy;
  }
  return visit(spec, "");
}

function narrowed(root: Values, names: string[]): Values {
  const routes = routesOf(new OpenApiDocument(root, Number.POSITIVE_INFINITY));
  const known = new Set(routes.flatMap(namesOf));
  // For a misspelt name the nearest operation is kept, so that the check can suggest it.
  const meant = (name: string, index: number) =>
    known.has(name) || index > 200 ? name : nearestName(name, known, known.size);
  const wanted = new Set(names.map(meant));
  const chosen = new Set(routes.filter((route) => namesOf(route).some((name) => wanted.has(name))));
  const paths: Record<string, Values> = {};
  for (const route of routes) {
    const { path, method, pathItem, written } = route;
    const { responses, callbacks, ...request } = written;
    if (chosen.has(route)) {
      const { parameters, servers } = pathItem;
      paths[path] = { parameters, servers, ...paths[path], [method.toLowerCase()]: request };
    } else if (isMistakenFor(route, chosen)) paths[path] = { ...paths[path], [method.toLowerCase()]: {} };
  }
  const kept = Object.fromEntries(keptFields.map((field) => [field, root[field]]));
  return withReferenced({ ...kept, paths }, root);
}

/** `/orders/export` stays known beside a chosen `/orders/{id}`, so that it cannot be reached as the order "export". */
function isMistakenFor({ method, path }: Route, chosen: Set<Route>): boolean {
  const segments = segmentsOf(path);
  for (const other of chosen) if (other.method === method && matchPattern(other.pattern, segments)) return true;
  return false;
}

/** A copy of the kept part, with each component that it refers to, and those that they do. */
function withReferenced(kept: Values, root: Values): Values {
  const source: Values = { [sharedPaths]: root.paths, ...root };
  const wanted = new Map<string, string[]>();
  const copy = (value: unknown) =>
    fromJson(
      toJson(value, (key, ref) => {
        if (key !== "$ref" || typeof ref !== "string" || !ref.startsWith("#/")) return ref;
        const moved = ref.replace(/^#\/paths\//, `#/${sharedPaths}/`);
        const keys = keysOf(moved).slice(0, moved.startsWith("#/components/") ? 3 : 2);
        if (!keys.includes("__proto__")) wanted.set(keys.join("/"), keys);
        return moved;
      }),
    );
  const ownField = (object: unknown, key: string) =>
    isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
  const result = objectAt(copy(kept));
  // Copying one component may add others, which this loop then reaches.
  for (const keys of wanted.values()) {
    const component = keys.reduce(ownField, source);
    if (component === undefined) continue;
    let parent = result;
    for (const key of keys.slice(0, -1)) parent = parent[key] = objectAt(ownField(parent, key));
    parent[keys.at(-1) ?? ""] = copy(component);
  }
  return result;
}
