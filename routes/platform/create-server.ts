import fastify, { type FastifyBaseLogger, type FastifyServerOptions } from "fastify";
import type { Logger } from "pino";
import { toJson } from "../../schemas/json-text.js";
import type { Settings } from "../../schemas/settings.js";
import { type GateServices, guardRoutes } from "./access.js";
import { readBodies } from "./bodies.js";
import { allowOrigins } from "./cors.js";
import { docsRoutes } from "./docs.js";
import { longestParameter } from "./http-errors.js";
import { writeLargeReplies } from "./large-replies.js";
import { errorHandlerOf, refuseConnection } from "./problem.js";
import { requestLogging } from "./request-log.js";
import type { Server, ZodTypeProvider } from "./server.js";
import { compileValidator } from "./validate.js";

const receiveRequestMs = 300_000;

/** Fastify with access, bodies, validation, errors and the OpenAPI document in place, ready for routes. */
export async function createServer(settings: Settings, log: Logger, services: GateServices): Promise<Server> {
  const handleError = errorHandlerOf(settings.limits, log);
  const loggerInstance: FastifyBaseLogger = log;
  const server = fastify({
    loggerInstance,
    ...requestLogging(log),
    bodyLimit: settings.limits.request_bytes,
    requestTimeout: receiveRequestMs,
    routerOptions: { maxParamLength: longestParameter },
    // Fastify's own 503 is not a problem document; what must be refused while draining, the services refuse.
    return503OnClosing: false,
    frameworkErrors: handleError,
    clientErrorHandler: refuseConnection,
    schemaController: zodController(),
  }).withTypeProvider<ZodTypeProvider>();

  server.setErrorHandler(handleError);
  allowOrigins(server, settings.cors);
  guardRoutes(server, settings, services);
  readBodies(server, settings.limits);
  writeLargeReplies(server);
  docsRoutes(server);
  closeConnectionsOnceIdle(server);
  return server;
}

/** Node closes only those that are idle when closing starts; any other would hold it for a whole keep-alive. */
function closeConnectionsOnceIdle(server: Server): void {
  server.addHook("preClose", async () => {
    const timer = setInterval(() => server.server.closeIdleConnections(), 50).unref();
    server.server.once("close", () => clearInterval(timer));
  });
}

/** Given as factories, these keep Fastify from loading Ajv and its serialiser at all. */
function zodController(): FastifyServerOptions["schemaController"] {
  const serialize = (value: unknown) => toJson(value);
  const compilersFactory = { buildValidator: () => compileValidator, buildSerializer: () => () => serialize };
  // Fastify types these factories as Ajv's own.
  return { compilersFactory } as unknown as FastifyServerOptions["schemaController"];
}
