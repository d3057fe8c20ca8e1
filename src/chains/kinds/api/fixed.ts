import { isObject, type Values } from "../../../../schemas/json.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { refusal, withQuery } from "../../../connectors/http/request.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { checkHeaderNames, type Draft } from "../calls/encode-request.js";
import { renderFields } from "../calls/render-fields.js";
import type { OpenApi } from "./openapi.js";
import { parametersOf } from "./path-pattern.js";

export type Fixed = Record<"path" | "query" | "headers" | "body", Values>;

export function compileFixed(
  spec: Pick<ApiSpec, "fixed" | "openapi">,
  openApi: OpenApi | undefined,
  compiler: CompileContext,
): (inputs: Values, context: Context) => Fixed {
  const part = (name: keyof Fixed) => renderFields(spec.fixed?.[name], ["fixed", name], compiler);
  const [path, query, headers, body] = [part("path"), part("query"), part("headers"), part("body")];
  checkHeaderNames(spec.fixed?.headers, ["fixed", "headers"], compiler);
  if (spec.fixed?.path && spec.openapi === undefined) {
    const complaint =
      'fills the parameters of "openapi" operations. Without that, put the value in the path of "base_url".';
    compiler.error(["fixed", "path"], "invalid_field", complaint);
  } else if (spec.fixed?.path && openApi) {
    const known = new Set(openApi.routes.flatMap(({ pattern }) => parametersOf(pattern)));
    for (const name of Object.keys(spec.fixed.path).filter((name) => !known.has(name))) {
      compiler.error(["fixed", "path", name], "invalid_field", `is in no operation's path.${didYouMean(name, known)}`);
    }
  }
  return (inputs, context) => ({
    path: path(inputs, context),
    query: query(inputs, context),
    headers: headers(inputs, context),
    body: body(inputs, context),
  });
}

/** Sets the fixed values over what the model wrote. */
export function applyFixed({ method, url, query = {}, headers = {}, body }: Draft, fixed: Fixed): Draft {
  const inUrl = [...url.searchParams.keys()];
  if ([...inUrl, ...Object.keys(query), ...Object.keys(isObject(body) ? body : {})].includes("_method")) {
    throw refusal('The parameter "_method" would stand for another method.');
  }
  const fixesBody = Object.keys(fixed.body).length > 0;
  if (fixesBody && body !== undefined && !isObject(body)) throw refusal("The body must be a JSON object.");
  const cleared = withQuery(url, new Map(inUrl.filter(rivalsOf(fixed.query)).map((name) => [name, []])));
  // Some servers take a semicolon for an ampersand.
  if (Object.keys(fixed.query).length > 0) cleared.search = cleared.search.replaceAll(";", "%3B");
  return {
    method,
    url: cleared,
    query: overlay(query, fixed.query),
    headers: overlay(headers, fixed.headers),
    body: fixesBody ? overlay(isObject(body) ? body : {}, fixed.body) : body,
  };
}

function overlay(written: Values, fixed: Values): Values {
  const isRival = rivalsOf(fixed);
  const kept = Object.entries(written).filter(([name]) => !isRival(name));
  const set = Object.entries(fixed).map(([name, value]) => {
    const under = written[name];
    return [name, isObject(value) && isObject(under) ? overlay(under, value) : value];
  });
  return Object.fromEntries([...kept, ...set]);
}

/** Many servers read `Customer-ID` or `customer_id[]` as `customer_id`, so those spellings must go as well. */
function rivalsOf(fixed: Values): (name: string) => boolean {
  const plain = (name: string) => name.toUpperCase().replace(/[-_.\s]/g, "");
  const names = Object.keys(fixed).map(plain);
  return (written) => {
    const name = plain(written);
    return names.some((one) => one === name || name.startsWith(`${one}[`) || one.startsWith(`${name}[`));
  };
}
