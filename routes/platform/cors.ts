import type { Settings } from "../../schemas/settings.js";
import { forbidden } from "../../src/service/keys/rights.js";
import type { Server } from "./server.js";

const exposed = "location, retry-after, x-run-id, x-request-id, x-should-retry, mcp-session-id, content-disposition";

/** Lets the pages of `cors.origins` call every route. It comes before the gate, so that they can read a refusal too. */
export function allowOrigins(server: Server, { origins }: Settings["cors"]): void {
  if (origins.length === 0) return;
  const allowsAny = origins.includes("*");
  server.addHook("onRequest", ({ method, headers }, reply, done) => {
    const { origin, "access-control-request-method": asked } = headers;
    const isAllowed = origin !== undefined && (allowsAny || origins.includes(origin));
    reply.header("vary", "origin");
    if (isAllowed) reply.headers({ "access-control-allow-origin": origin, "access-control-expose-headers": exposed });
    if (method !== "OPTIONS" || asked === undefined) return done();
    if (!isAllowed) throw forbidden("This page's origin is not in cors.origins, in the service's settings.");
    reply
      .code(204)
      .headers({
        vary: "origin, access-control-request-headers",
        "access-control-allow-methods": "GET, POST, PUT, DELETE",
        "access-control-allow-headers": headers["access-control-request-headers"] ?? "",
        "access-control-max-age": 7200,
      })
      .send();
  });
}
