import type { Values } from "../../../../schemas/json.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { type CredentialUse, checkCredential } from "../calls/configured.js";
import { checkSameOrigin, compileUrl } from "../calls/url-template.js";
import type { OpenApi } from "./openapi.js";
import type { Operation } from "./operations.js";
import { segmentsOf } from "./path-pattern.js";

/** A part of an API that requests may go to. Its paths have no closing slash. */
export interface Area {
  origin: string;
  /** What every request lies under. */
  base: string;
  /** What the API's own paths are relative to. */
  root: string;
  /** With a document, the operations that are served here. */
  operations?: Operation[];
}

type AreaFields = Pick<ApiSpec, "base_url" | "credential" | "api_docs" | "openapi">;

const mostOrigins = 20;
const originInText = /https?:\/\/(?:\[[\da-f:.]+\]|[a-z\d_-]+(?:\.[a-z\d_-]+){0,20})(?::\d+)?/gi;

const pathOf = ({ pathname }: URL) => pathname.replace(/\/$/, "");
const areaAt = (url: URL, operations?: Operation[]): Area => ({
  origin: url.origin,
  base: pathOf(url),
  root: pathOf(url),
  operations,
});

export function isUnder(path: string, base: string): boolean {
  return path === base || path.startsWith(`${base}/`);
}

/** `base_url`; else the OpenAPI document's servers, or the origins that the docs name; else the credential's origin. */
export function compileAreas(
  spec: AreaFields,
  openApi: OpenApi | undefined,
  compiler: CompileContext,
): (inputs: Values, context: Context) => Area[] {
  const credential = checkCredential(spec.credential, compiler);
  const groups = openApi ? byServers(openApi) : [];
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
      if (!openApi) return [areaAt(url)];
      return groups.map(({ servers, operations }) => ({
        ...areaAt(url, operations),
        root: rootUnder(url, servers, openApi),
      }));
    };
  }

  const home = credential?.origin;
  const [mainServer] = urlsIn(openApi?.servers ?? [], home);
  const served = groups.flatMap(({ servers, operations }) =>
    urlsIn(servers, home ?? mainServer?.origin)
      .filter(({ origin }) => home === undefined || origin === home)
      .map((url) => areaAt(url, operations)),
  );
  const areas =
    served.length > 0
      ? served
      : namedUrls(spec, openApi, credential, compiler).map((url) => areaAt(url, openApi?.operations));
  return () => areas;
}

/** The operations, grouped by the servers that they are called at, with the document's own first. */
function byServers({ servers: main, operations }: OpenApi): { servers: string[]; operations: Operation[] }[] {
  const groups = new Map([[main.join(" "), { servers: main, operations: [] as Operation[] }]]);
  for (const operation of operations) {
    const servers = operation.servers ?? main;
    const group = groups.get(servers.join(" ")) ?? { servers, operations: [] };
    groups.set(servers.join(" "), group);
    group.operations.push(operation);
  }
  return [...groups.values()].filter((group) => group.operations.length > 0);
}

function urlsIn(written: string[], base: string | undefined): URL[] {
  return written
    .flatMap((text) => URL.parse(text, base) ?? [])
    .filter(({ protocol }) => protocol === "http:" || protocol === "https:");
}

/** Where the docs say that the API is. It reports why there is no such place. */
function namedUrls(
  spec: AreaFields,
  openApi: OpenApi | undefined,
  credential: CredentialUse | undefined,
  compiler: CompileContext,
): URL[] {
  const home = credential?.origin;
  const named = urlsIn(openApi ? openApi.servers : [...new Set(spec.api_docs?.match(originInText))], home);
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
  return usable;
}

/** `base_url` may name only the server's origin, narrow the server to some of its paths, or stand in for it. */
function rootUnder(url: URL, servers: string[], { routes }: OpenApi): string {
  const base = pathOf(url);
  for (const server of servers) {
    const root = pathOf(URL.parse(server, url.origin) ?? url);
    if (isUnder(root, base)) return root;
    const [next] = segmentsOf(base.slice(root.length));
    if (isUnder(base, root) && routes.some(({ pattern }) => pattern[0]?.[0] === next)) return root;
  }
  return base;
}
