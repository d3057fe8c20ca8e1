import type { FastifyRequest } from "fastify";
import type { Limits } from "../../schemas/limits.js";
import { ChainyardError, toChainyardError } from "../../src/base/errors.js";

export const longestParameter = 1000;

/** Puts Fastify's own refusals in the catalogue's terms. */
export function fromFastify(error: unknown, request: FastifyRequest, limits: Limits): ChainyardError {
  switch (error instanceof Error && "code" in error ? error.code : undefined) {
    case "FST_ERR_CTP_BODY_TOO_LARGE":
      return tooLarge(request, limits);
    case "FST_ERR_CTP_INVALID_MEDIA_TYPE":
      return new ChainyardError(
        "unsupported_media_type",
        "The Content-Type is not a media type, such as application/json.",
      );
    case "FST_ERR_CTP_INVALID_CONTENT_LENGTH":
      return new ChainyardError("invalid_request", "The body is not as long as Content-Length says.");
    case "FST_ERR_BAD_URL":
      return new ChainyardError("invalid_request", "The URL's percent-encoding is malformed. Write a % itself as %25.");
    case "FST_ERR_MAX_PARAM_LENGTH":
      return new ChainyardError("invalid_request", `A part of the path is longer than ${longestParameter} characters.`);
    default:
      if (error === request.raw.errored)
        return new ChainyardError("invalid_request", "The request's body was cut off.");
      return toChainyardError(error);
  }
}

function tooLarge({ routeOptions: { bodyLimit, config }, headers }: FastifyRequest, limits: Limits): ChainyardError {
  const names = [config.rawBody ? "document_bytes" : "request_bytes", "request_bytes", "spec_bytes"] as const;
  const name = names.find((candidate) => limits[candidate] === bodyLimit);
  const extra = config.takesSpec ? "openapi_bytes" : config.takesFiles && "document_bytes";
  const limit = extra ? `limits.request_bytes and limits.${extra}` : name && `limits.${name}`;
  const body = headers["content-encoding"] ? "The body, decompressed," : "The body";
  const message = `${body} is larger than ${bodyLimit} bytes${limit ? ` (${limit})` : ""}.`;
  const advice = config.subject === "order" ? " Upload a large file with POST /v1/files, and give its file_id." : "";
  return new ChainyardError("too_large", message + advice);
}

export function unknownRoute({ method, url, server }: FastifyRequest): ChainyardError {
  const path = url.replace(/\?.*/, "");
  const others = (["GET", "POST", "PUT", "DELETE"] as const).filter((other) =>
    server.findRoute({ method: other, url: path }),
  );
  const advice = others.length > 0 ? `That path takes ${others.join(", ")}.` : "The routes are listed at /docs.";
  return new ChainyardError("not_found", `There is no route ${method} ${path.slice(0, 200)}. ${advice}`);
}

/** What Node's HTTP parser refused, before there was a request. */
export function fromParser({ code }: NodeJS.ErrnoException): ChainyardError {
  if (code === "HPE_HEADER_OVERFLOW") return new ChainyardError("too_large", "The URL and the headers are too large.");
  if (code === "ERR_HTTP_REQUEST_TIMEOUT")
    return new ChainyardError("invalid_request", "The request took too long to arrive.");
  return new ChainyardError("invalid_request", `The request is not valid HTTP/1.1 (${code}).`);
}
