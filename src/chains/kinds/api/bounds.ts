import { unescape as unescapePercent } from "node:querystring";
import type { Values } from "../../../../schemas/json.js";
import { parseHttpUrl, refusal } from "../../../connectors/http/request.js";
import { type Area, isUnder } from "./areas.js";
import { isOperation, type OpenApi } from "./openapi.js";
import type { Operation } from "./operations.js";
import { fillPattern, matchPattern, segmentsOf } from "./path-pattern.js";
import { joined } from "./styles.js";
import { parameterAt } from "./write-request.js";

/** Where one run of an `api` chain may send requests. */
export interface Bounds {
  areas: Area[];
  methods: readonly string[];
  routes: OpenApi["routes"] | undefined;
  fixedPath: Values;
}

export interface Placed {
  url: URL;
  operation?: Operation;
}

/** The URL to call for what the model wrote, with fixed path parameters set, or else `request_not_allowed`. */
export function placeRequest(method: string, written: string, bounds: Bounds): Placed {
  if (!bounds.methods.includes(method)) {
    throw refusal(`The method ${method.slice(0, 20)} is not allowed; use ${bounds.methods.join(" or ")}.`);
  }
  return place(method, parseHttpUrl(absolute(written.trim(), bounds.areas)), bounds);
}

/** A redirect is followed with a GET, and only to where a request could have gone just as it stands. */
export function allowsRedirect(url: URL, bounds: Bounds): boolean {
  const addressOf = ({ origin, pathname }: URL) => origin + pathname.replace(/\/$/, "");
  try {
    return addressOf(place("GET", url, bounds).url) === addressOf(url);
  } catch {
    return false;
  }
}

export function describeAreas(areas: Area[]): string {
  return [...new Set(areas.map(({ origin, base }) => `${origin}${base}`))].join(" or ");
}

function absolute(written: string, [area]: Area[]): string {
  if (!area || !/^\/(?!\/)/.test(written)) return written;
  return area.origin + (isUnder(written.split("?", 1)[0] ?? "", area.root) ? "" : area.root) + written;
}

function place(method: string, url: URL, bounds: Bounds): Placed {
  const { areas, routes } = bounds;
  const shown = `${url.origin}${url.pathname}`.slice(0, 300);
  // Some servers decode a path, or drop `;parameters`, before they resolve its dots.
  if (/[/\\]\.\.?([/\\;]|$)/.test(unescapePercent(unescapePercent(url.pathname)))) {
    throw refusal(`${shown} has a disguised "." or ".." segment.`);
  }
  const candidates = areas.filter(({ origin, root }) => origin === url.origin && isUnder(url.pathname, root));
  for (const area of candidates) {
    const placed = routes ? asOperation(method, url, area, bounds) : isUnder(url.pathname, area.base) && { url };
    if (placed) return placed;
  }
  const isInside = candidates.some(({ base }) => isUnder(url.pathname, base));
  throw refusal(
    isInside
      ? `${method} ${shown} is not one of the API's operations.`
      : `${shown} is not under ${describeAreas(areas)}.`,
  );
}

/** An operation that has a server of its own goes there, under whichever of the API's servers it was written. */
function asOperation(method: string, written: URL, under: Area, bounds: Bounds): Placed | undefined {
  const segments = segmentsOf(written.pathname.slice(under.root.length));
  for (const operation of bounds.routes ?? []) {
    const values = operation.method === method && matchPattern(operation.pattern, segments);
    if (!values) continue;
    if (!isOperation(operation)) return undefined;
    const area = [under, ...bounds.areas].find(({ operations }) => operations?.includes(operation));
    if (!area) return undefined;
    for (const [name, value] of values) values.set(name, pathValue(operation, name, value, bounds.fixedPath));
    const url = urlOf(operation, area, values);
    url.search = written.search;
    return isUnder(url.pathname, area.base) ? { url, operation } : undefined;
  }
  return undefined;
}

function pathValue(operation: Operation, name: string, written: string, fixed: Values): string {
  const parameter = parameterAt(operation, "path", name);
  if (Object.hasOwn(fixed, name)) return joined(name, fixed[name], parameter);
  if (unescapePercent(written) === `{${name}}`) throw refusal(`The URL needs a value in place of {${name}}.`);
  // The dot of a label or the name of a matrix parameter, which a model tends to leave out.
  const prefix = joined(name, "", parameter);
  return written.startsWith(prefix.slice(0, 1)) ? written : prefix + written;
}

/** An operation's URL, with these encoded values as its path's parameters. */
export function urlOf({ pattern, path }: Operation, { origin, root }: Area, values: ReadonlyMap<string, string>): URL {
  const url = new URL(origin);
  url.pathname = root + fillPattern(pattern, values) + (path.endsWith("/") ? "/" : "");
  return url;
}
