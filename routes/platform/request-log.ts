import { randomBytes } from "node:crypto";
import { type FastifyReply, type FastifyRequest, type FastifyServerOptions, LogController } from "fastify";
import type { Logger } from "pino";
import type { Caller } from "./caller.js";

/** One line a request. It names the route and not the URL, which may hold a user's name or text. */
class RequestLog extends LogController {
  override incomingRequest(): void {}

  override requestCompleted(error: Error | null | undefined, request: FastifyRequest, reply: FastifyReply): void {
    if (error) request.log.warn({ err: error }, "A response could not be sent");
    if (this.isLogDisabled(request)) return;
    const { url: route, config } = request.routeOptions;
    const caller: Caller | undefined = request.caller;
    const entry = {
      method: request.method,
      route,
      status: reply.statusCode,
      ms: Math.round(reply.elapsedTime),
      key_name: caller?.keyName,
      namespace: caller?.namespace,
    };
    // Probes and static pages would drown the rest.
    request.log[config?.access === "public" ? "debug" : "info"](entry, "request");
  }
}

/** Request ids and request lines. Above the level `info` a request makes neither a line nor a logger. */
export function requestLogging(
  log: Logger,
): Pick<FastifyServerOptions, "genReqId" | "logController" | "childLoggerFactory"> {
  const quiet = !log.isLevelEnabled("info");
  const prefix = randomBytes(4).toString("hex");
  let requests = 0;
  return {
    genReqId: ({ headers: { "x-request-id": given } }) =>
      typeof given === "string" && /^[\w.:=-]{1,128}$/.test(given) ? given : `${prefix}-${(++requests).toString(36)}`,
    logController: new RequestLog({ requestIdLogLabel: "request_id", disableRequestLogging: quiet }),
    childLoggerFactory: (parent, bindings) => (quiet ? parent : parent.child(bindings)),
  };
}
