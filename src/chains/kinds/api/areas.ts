import type { Values } from "../../../../schemas/json.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { checkCredential } from "../calls/configured.js";
import { checkSameOrigin, compileUrl } from "../calls/url-template.js";
import type { OpenApi } from "./openapi.js";
import { segmentsOf } from "./path-pattern.js";

/** A part of an API that requests may go to. Its paths have no closing slash. */
export interface Area {
  origin: string;
  /** What every request lies under. */
  base: string;
  /** What the API's own paths are relative to. */
  root: string;
}

const mostOrigins = 20;
const originInText = /https?:\/\/(?:\[[\da-f:.]+\]|[a-z\d_-]+(?:\.[a-z\d_-]+){0,20})(?::\d+)?/gi;

const pathOf = ({ pathname }: URL) => pathname.replace(/\/$/, "");

export function isUnder(path: string, base: string): boolean {
  return path === base || path.startsWith(`${base}/`);
}

/** `base_url`; else the OpenAPI document's servers, or the origins that the docs name; else the credential's origin. */
export function compileAreas(
  spec: ApiSpec,
  openApi: OpenApi | undefined,
  compiler: CompileContext,
): (inputs: Values, context: Context) => Area[] {
  const credential = checkCredential(spec.credential, compiler);
  if (spec.base_url !== undefined) {
    if (/[?#]/.test(spec.base_url.split("{{", 1)[0] ?? "")) {
      compiler.error(
        "base_url",
        "invalid_field",
        'may not have a query. Put its parameters in "fixed", or in a credential.',
      );
    }
    const render = compileUrl(spec.base_url, "base_url", compiler, { credential, mayBeEmpty: false });
    return (inputs, context) => {
      const url = render(inputs, context);
      return [{ origin: url.origin, base: pathOf(url), root: openApi ? rootUnder(url, openApi) : pathOf(url) }];
    };
  }

  const written = openApi ? openApi.servers : [...new Set(spec.api_docs?.match(originInText))];
  const named = written
    .flatMap((text) => URL.parse(text, credential?.origin) ?? [])
    .filter(({ protocol }) => protocol === "http:" || protocol === "https:");
  const home = credential?.origin;
  const usable = home === undefined ? named : named.filter(({ origin }) => origin === home);
  const field = openApi ? "openapi" : "api_docs";
  if (usable.length === 0 && named[0]) checkSameOrigin(named[0].origin, field, compiler, credential);
  else if (usable.length === 0 && home !== undefined) usable.push(new URL(home));
  else if (usable.length === 0 && !credential && spec[field] !== undefined) {
    compiler.error(field, "invalid_field", 'names no http or https address. Say where the API is in "base_url".');
  } else if (usable.length > mostOrigins) {
    compiler.error(
      field,
      "invalid_field",
      `names more than ${mostOrigins} origins. Say which is the API's in "base_url".`,
    );
  }
  const areas = usable.map((url) => ({ origin: url.origin, base: pathOf(url), root: pathOf(url) }));
  return () => areas;
}

/** `base_url` may name only the server's origin, narrow the server to some of its paths, or stand in for it. */
function rootUnder(url: URL, { servers, operations }: OpenApi): string {
  const base = pathOf(url);
  for (const server of servers) {
    const root = pathOf(URL.parse(server, url.origin) ?? url);
    if (isUnder(root, base)) return root;
    const [next] = segmentsOf(base.slice(root.length));
    if (isUnder(base, root) && operations.some(({ pattern }) => pattern[0]?.[0] === next)) return root;
  }
  return base;
}
