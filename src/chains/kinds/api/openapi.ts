import { isObject } from "../../../../schemas/json.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import { ChainyardError } from "../../../base/errors.js";
import { parseData } from "../../../base/text/parse-data.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { documentFault, OpenApiDocument } from "./document.js";
import { namesOf, type Operation, operationOf, type Route, routesOf, serversOf } from "./operations.js";
import { parametersOf } from "./path-pattern.js";

export interface OpenApi {
  document: OpenApiDocument;
  servers: string[];
  /** Those that may be called, in the document's order. */
  operations: Operation[];
  /** All of them, those with fewer parameters first, since a literal path wins over a templated one. */
  routes: (Route | Operation)[];
}

/** Which operations may be called: those named, or else all that have one of the methods. */
type Choice = Pick<ApiSpec, "openapi" | "operations"> & { methods?: readonly string[] };

/** Reads OpenAPI 3 or Swagger 2, and reports what is wrong with it. */
export function checkOpenApi({ openapi, ...choice }: Choice, compiler: CompileContext): OpenApi | undefined {
  return reportingFaults(compiler, () => {
    const maxDepth = compiler.environment.settings.limits.json_depth;
    const root = typeof openapi === "string" ? parseData(openapi, { maxDepth }) : openapi;
    if (!isObject(root) || !isObject(root.paths)) {
      throw documentFault('It has no "paths". Give the OpenAPI document itself, not its address: nothing is fetched.');
    }
    const document = new OpenApiDocument(root);
    const all = routesOf(document);
    const chosen = choose(all, choice, compiler);
    if (!chosen) return undefined;
    const routes = all.map((route) => (chosen.has(route) ? operationOf(route, document) : route));
    const ranked = routes.map((route) => ({ route, rank: parametersOf(route.pattern).length }));
    return {
      document,
      servers: serversOf(root),
      operations: routes.filter(isOperation),
      routes: ranked.sort((a, b) => a.rank - b.rank).map(({ route }) => route),
    };
  });
}

export function isOperation(route: Route | Operation): route is Operation {
  return "parameters" in route;
}

export function reportingFaults<Value>(compiler: CompileContext, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ChainyardError)) throw error;
    compiler.error("openapi", "invalid_field", `cannot be used. ${error.message}`);
    return undefined;
  }
}

function choose(all: Route[], { operations, methods }: Choice, compiler: CompileContext): Set<Route> | undefined {
  const hasMethod = ({ method }: Route) => methods?.includes(method) ?? true;
  if (!operations) {
    if (all.some(hasMethod)) return new Set(all.filter(hasMethod));
    throw documentFault(
      `It has no operation${methods ? ` with the allowed methods (${methods.join(", ")}). Set "methods"` : ""}.`,
    );
  }
  const byName = new Map(all.flatMap((route) => namesOf(route).map((name) => [name, route] as const)));
  const chosen = operations.flatMap((name, index) => {
    const route = byName.get(name);
    if (route && hasMethod(route)) return route;
    const advice =
      didYouMean(name, byName.keys()) || ' Give an operationId, or a method and a path: "GET /orders/{id}".';
    const why = route
      ? `is a ${route.method}, which "methods" does not allow.`
      : `the document does not have.${advice}`;
    compiler.error(["operations", index], "invalid_field", `is "${name}", which ${why}`);
    return [];
  });
  return chosen.length === operations.length ? new Set(chosen) : undefined;
}
