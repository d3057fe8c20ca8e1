import { unescape as unescapePercent } from "node:querystring";
import { asText, type Values } from "../../../../schemas/json.js";
import { parseHttpUrl, percentEncode, refusal } from "../../../connectors/http/request.js";
import { type Area, isUnder } from "./areas.js";
import type { Operation } from "./openapi.js";
import { fillPattern, matchPattern, segmentsOf } from "./path-pattern.js";

/** Where one run of an `api` chain may send requests. */
export interface Bounds {
  areas: Area[];
  methods: readonly string[];
  operations: Operation[] | undefined;
  fixedPath: Values;
}

/** The URL to call for what the model wrote, with fixed path parameters set, or else `request_not_allowed`. */
export function placeRequest(method: string, written: string, bounds: Bounds): URL {
  if (!bounds.methods.includes(method)) {
    throw refusal(`The method ${method.slice(0, 20)} is not allowed; use ${bounds.methods.join(" or ")}.`);
  }
  return place(method, parseHttpUrl(absolute(written.trim(), bounds.areas)), bounds);
}

/** A redirect is followed with a GET, and only to where a request could have gone just as it stands. */
export function allowsRedirect(url: URL, bounds: Bounds): boolean {
  try {
    return place("GET", url, bounds).pathname.replace(/\/$/, "") === url.pathname.replace(/\/$/, "");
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

function place(method: string, url: URL, bounds: Bounds): URL {
  const { areas, operations, fixedPath } = bounds;
  const shown = `${url.origin}${url.pathname}`.slice(0, 300);
  // Some servers decode a path, or drop `;parameters`, before they resolve its dots.
  if (/[/\\]\.\.?([/\\;]|$)/.test(unescapePercent(unescapePercent(url.pathname)))) {
    throw refusal(`${shown} has a disguised "." or ".." segment.`);
  }
  const candidates = areas.filter(({ origin, root }) => origin === url.origin && isUnder(url.pathname, root));
  for (const { root, base } of candidates) {
    const placed = operations ? asOperation(method, url, root, operations, fixedPath) : url;
    if (placed && isUnder(placed.pathname, base)) return placed;
  }
  const isInside = candidates.some(({ base }) => isUnder(url.pathname, base));
  throw refusal(
    isInside
      ? `${method} ${shown} is not one of the API's operations.`
      : `${shown} is not under ${describeAreas(areas)}.`,
  );
}

function asOperation(method: string, url: URL, root: string, operations: Operation[], fixed: Values): URL | undefined {
  const segments = segmentsOf(url.pathname.slice(root.length));
  for (const { pattern, path } of operations.filter((operation) => operation.method === method)) {
    const values = matchPattern(pattern, segments);
    if (!values) continue;
    for (const [name, value] of values) {
      if (Object.hasOwn(fixed, name)) values.set(name, percentEncode(asText(fixed[name] ?? "")));
      else if (unescapePercent(value) === `{${name}}`) throw refusal(`The URL needs a value in place of {${name}}.`);
    }
    const placed = new URL(url);
    placed.pathname = root + fillPattern(pattern, values) + (path.endsWith("/") ? "/" : "");
    return placed;
  }
  return undefined;
}
