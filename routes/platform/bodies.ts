import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { errorCodes, type FastifyRequest } from "fastify";
import type { Limits } from "../../schemas/limits.js";
import { ChainyardError, hasCode, toChainyardError } from "../../src/base/errors.js";
import { decodeText } from "../../src/base/text/decode.js";
import { type ParseOptions, parseData, parseLargeData } from "../../src/base/text/parse-data.js";
import { computeElsewhere } from "../../src/base/threads/compute-elsewhere.js";
import { bodyLimitWithFiles, readBodyWithFiles } from "./file-bodies.js";
import { longBodyOf, pauseAfterLongBody, receiveLongBody } from "./receive-body.js";
import type { Server } from "./server.js";
import { mayHoldLargeDocument, readSpecElsewhere } from "./spec-bodies.js";

const formType = "application/x-www-form-urlencoded";
const mostBytesDecodedInPlace = 1024 * 1024;

/** Every body is JSON or YAML, in any charset and compression, unless its route asks for the bytes. */
export function readBodies(server: Server, limits: Limits): void {
  const read = (request: FastifyRequest, bytes: Buffer): unknown => {
    const { rawBody, bodyFormat, takesSpec, takesFiles } = request.routeOptions.config;
    const type = request.raw.headers["content-type"] ?? "";
    if (rawBody) return bytes;
    const parse = () => parseBody(bytes, type, bodyFormat, limits.json_depth);
    if (takesFiles && bytes.length > limits.request_bytes) return readBodyWithFiles(bytes, limits, parse);
    if (!takesSpec || !mayHoldLargeDocument(bytes, limits)) return parse();
    return readSpecElsewhere(bytes, { charset: charsetOf(type), format: formatOf(type) }, limits);
  };

  server.removeAllContentTypeParsers();
  server.addContentTypeParser<Buffer>("*", { parseAs: "buffer" }, (request, joined, done) => {
    const bytes = joined.length > 0 ? joined : (longBodyOf(request) ?? joined);
    const encoding = request.raw.headers["content-encoding"]?.toLowerCase();
    if (encoding && encoding !== "identity" && bytes.length > 0) {
      decompress(bytes, encoding, request.routeOptions.bodyLimit)
        .then((plain) => read(request, plain))
        .then((body) => done(null, body), done);
      return;
    }
    let body: unknown;
    try {
      body = read(request, bytes);
    } catch (error) {
      return done(toChainyardError(error));
    }
    if (body instanceof Promise) body.then((large) => done(null, large), done);
    else done(null, body);
  });

  server.addHook("onRoute", (route) => {
    if (route.config?.takesSpec) route.bodyLimit = limits.request_bytes + limits.openapi_bytes;
    if (route.config?.takesFiles) route.bodyLimit = bodyLimitWithFiles(limits);
    if (route.bodyLimit) route.preParsing = [...[route.preParsing ?? []].flat(), receiveLongBody];
    if (route.bodyLimit) route.preHandler = [...[route.preHandler ?? []].flat(), pauseAfterLongBody];
  });

  // No parser runs for a request with neither a body nor a type.
  server.addHook("onRoute", (route) => {
    if (!route.config?.rawBody) return;
    const giveBytes = async (request: FastifyRequest) => {
      request.body ??= Buffer.alloc(0);
    };
    route.preValidation = [giveBytes, ...[route.preValidation ?? []].flat()];
  });
}

export function charsetOf(contentType: string | undefined): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType ?? "")?.[1];
}

/** A large body is given as a promise. */
function parseBody(bytes: Buffer, contentType: string, forced: ParseOptions["format"], maxDepth: number): unknown {
  if (bytes.length === 0) return undefined;
  const format = forced ?? formatOf(contentType);
  if (bytes.length > mostBytesDecodedInPlace) {
    const job = { module: "src/base/text/parse-data.js", name: "parseBytes", bytes };
    return computeElsewhere(job, [{ format, maxDepth, charset: charsetOf(contentType) }]);
  }
  const text = decodeText(bytes, charsetOf(contentType));
  if (text.trim() === "") return undefined;
  try {
    return parseLargeData(text, { format, maxDepth }) ?? parseData(text, { format, maxDepth });
  } catch (error) {
    const flattened = contentType === formType && !text.includes("\n") && !/^\s*[[{]/.test(text);
    if (!flattened || !hasCode(error, "invalid_request")) throw error;
    throw new ChainyardError(error.code, `${error.message} curl -d drops a file's line breaks; use --data-binary.`);
  }
}

/** Nothing, for the types that clients send when nobody chose one: the text itself then decides. */
function formatOf(contentType: string): ParseOptions["format"] {
  if (contentType === "application/json") return "json";
  const type = contentType.replace(/;.*/, "").trim().toLowerCase();
  if (/[/+]json$/.test(type)) return "json";
  if (/[/+](x-|vnd\.)?ya?ml$/.test(type)) return "yaml";
  if (type === "" || type === "text/plain" || type === formType) return undefined;
  throw new ChainyardError(
    "unsupported_media_type",
    `The Content-Type ${type.slice(0, 100)} is not taken here. Send the body itself as application/json or application/yaml.`,
  );
}

function decompressorOf(encoding: string, bytes: Buffer) {
  if (encoding === "gzip" || encoding === "x-gzip") return promisify(gunzip);
  if (encoding === "br") return promisify(brotliDecompress);
  // Some clients leave out zlib's header, whose first byte ends in 8.
  if (encoding === "deflate") return promisify((bytes.readUint8() & 0x0f) === 8 ? inflate : inflateRaw);
  throw new ChainyardError(
    "unsupported_media_type",
    `The Content-Encoding ${encoding.slice(0, 100)} is not taken. Use one of gzip, deflate and br, or none.`,
  );
}

async function decompress(bytes: Buffer, encoding: string, maxOutputLength: number): Promise<Buffer> {
  const decompressor: (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer> = decompressorOf(
    encoding,
    bytes,
  );
  return decompressor(bytes, { maxOutputLength }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();
    throw new ChainyardError(
      "invalid_request",
      `The body is not the ${encoding} data that Content-Encoding says: ${error.message}.`,
    );
  });
}
