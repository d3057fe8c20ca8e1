import { randomBytes } from "node:crypto";
import { type FastifyReply, type FastifyRequest, type FastifyServerOptions, LogController } from "fastify";
import type { Logger } from "pino";
import { isObject } from "../../schemas/json.js";
import type { Caller } from "./caller.js";

/** What proxies log for a caller that left before its answer had ended. */
const hungUp = 499;

/** One line a request. It names the route and not the URL, which may hold a user's name or text. */
class RequestLog extends LogController {
  override incomingRequest(request: FastifyRequest, reply: FastifyReply): void {
    if (this.isLogDisabled(request)) return;
    // Fastify reports only the responses that were sent to their end.
    reply.raw.on("close", () => reply.raw.writableFinished || logRequest(request, reply, hungUp));
  }

  override requestCompleted(error: Error | null | undefined, request: FastifyRequest, reply: FastifyReply): void {
    if (error) request.log.warn({ err: error }, "A response could not be sent");
    if (!this.isLogDisabled(request)) logRequest(request, reply, reply.statusCode);
  }
}

function logRequest(request: FastifyRequest, reply: FastifyReply, status: number): void {
  const { url: route, config } = request.routeOptions;
  const caller: Caller | undefined = request.caller;
  const id = route?.startsWith("/v1/runs/") && isObject(request.params) ? request.params.id : undefined;
  const entry = {
    method: request.method,
    route,
    status,
    ms: Math.round(reply.elapsedTime),
    key_name: caller?.keyName,
    namespace: caller?.namespace,
    run_id: typeof id === "string" && /^[\da-f-]{36}$/.test(id) ? id : undefined,
  };
  // Probes, scrapes and static pages would drown the rest.
  const isRoutine = config?.access === "public" || (route === "/metrics" && status === 200);
  request.log[isRoutine ? "debug" : "info"](entry, "request");
}

/** Request ids and request lines. Whatever is logged through a request carries its id, at every level. */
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
    // Without Fastify's options, pino takes its short way to a child.
    childLoggerFactory: (parent, bindings) => parent.child(bindings),
  };
}
