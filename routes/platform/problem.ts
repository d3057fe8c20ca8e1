import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { toJson } from "../../schemas/json-text.js";
import type { Limits } from "../../schemas/limits.js";
import type { Problem } from "../../schemas/problem.js";
import { type ChainyardError, statusOf, titleOf } from "../../src/base/errors.js";
import { openAiErrorAt } from "../openai/openai-error.js";
import { fromFastify, fromParser } from "./http-errors.js";

/** The one place where an error becomes a response. */
export function errorHandlerOf(limits: Limits, log: Logger) {
  return (thrown: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const error = fromFastify(thrown, request, limits);
    const { code, details } = error;
    // Other errors' messages may quote a prompt or an answer.
    if (code === "internal_error" || code === "storage_unavailable") {
      const entry = { request_id: request.id, run_id: details.runId, route: request.routeOptions.url };
      log.error({ ...entry, code, err: error.cause ?? error }, "A request failed");
    }
    if (reply.raw.headersSent) return void reply.raw.destroy();

    const render = request.routeOptions.config?.renderError ?? openAiErrorAt(request.url);
    // Closing on a client that is still sending resets the connection before it has read why.
    if (!request.raw.complete) reply.removeHeader("connection");
    reply
      .code(statusOf(error))
      .headers({ ...headersOf(error), "x-request-id": request.id })
      .type(render ? "application/json" : "application/problem+json")
      .send(toJson(render ? render(error) : problemOf(error)));
  };
}

/** Answers on the bare socket, for bytes that never became a request. */
export function refuseConnection(error: NodeJS.ErrnoException, socket: Socket): void {
  if (error.code !== "ECONNRESET" && socket.writable) {
    const problem = problemOf(fromParser(error));
    const body = toJson(problem);
    socket.write(
      `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\nconnection: close\r\n` +
        `content-type: application/problem+json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}

function problemOf(error: ChainyardError): Problem {
  const { code, message, details } = error;
  const [title, status] = [titleOf(code), statusOf(error)];
  return { title, status, code, detail: message, errors: details.errors, run_id: details.runId, path: details.path };
}

function headersOf({ code, details }: ChainyardError): Record<string, string> {
  const headers: Record<string, string> = {};
  const waitMs = details.retryAfterMs ?? (code === "overloaded" || code === "storage_unavailable" ? 1000 : undefined);
  if (waitMs !== undefined) headers["retry-after"] = String(Math.max(1, Math.ceil(waitMs / 1000)));
  if (details.hadEffects) headers["x-should-retry"] = "false";
  if (code === "unauthorized") headers["www-authenticate"] = "Bearer";
  return headers;
}
