import { ChainyardError } from "../../base/errors.js";
import { type Hop, isSafeMethod, parseHttpUrl } from "./request.js";

const redirectStatuses = new Set([301, 302, 303, 307, 308]);
const headersForAnyOrigin = new Set(["accept", "accept-language", "user-agent"]);

export function isRedirect(status: number): boolean {
  return redirectStatuses.has(status);
}

/** The request that a redirect asks for. An unsafe one is followed only to fetch its result, and is never sent again. */
export function nextHop(hop: Hop, status: number, location: string): Hop {
  const url = parseHttpUrl(location, hop.url);
  const pointsToResult = status === 303 || (status === 302 && hop.method === "POST");
  if (!isSafeMethod(hop.method) && !pointsToResult) {
    throw new ChainyardError(
      "tool_failed",
      `${hop.url.host} answered the ${hop.method} with a ${status} redirect to ${url.origin}${url.pathname}. ` +
        "An unsafe request is not sent twice: call that address instead.",
    );
  }
  const travels = (name: string) =>
    url.origin === hop.url.origin ? !name.startsWith("content-") : headersForAnyOrigin.has(name);
  const headers = new Map([...hop.headers].filter(([name]) => travels(name)));
  return { method: hop.method === "HEAD" ? "HEAD" : "GET", url, headers };
}
