import { toJson } from "../../schemas/json-text.js";
import type { Limits } from "../../schemas/limits.js";
import { ChainyardError } from "../../src/base/errors.js";
import { decodeText } from "../../src/base/text/decode.js";
import type { ParseOptions } from "../../src/base/text/parse-data.js";
import { computeElsewhere } from "../../src/base/threads/compute-elsewhere.js";
import { parseLargeSpec } from "../../src/chains/kinds/api/chosen-operations.js";

interface Labels {
  charset: string | undefined;
  format: ParseOptions["format"];
}

const mostBytesReadInPlace = 32 * 1024;

/** A spec may bring an OpenAPI document of many megabytes, which a thread reads and cuts down to its `operations`. */
export function mayHoldLargeDocument(bytes: Buffer, limits: Limits): boolean {
  return bytes.length > limits.request_bytes || (bytes.length > mostBytesReadInPlace && bytes.includes("openapi"));
}

export function readSpecElsewhere(bytes: Buffer, labels: Labels, limits: Limits): Promise<unknown> {
  return computeElsewhere({ module: "routes/platform/spec-bodies.js", name: "readSpec", bytes }, [labels, limits]);
}

/** Only documents may take a body past the usual limit. */
export function readSpec(bytes: Uint8Array, { charset, format }: Labels, limits: Limits): unknown {
  const text = decodeText(bytes, charset);
  const isOver = bytes.length > limits.request_bytes;
  if (!isOver || text.includes("openapi")) {
    const spec = parseLargeSpec(text, format, limits);
    if (!isOver || Buffer.byteLength(toJson(spec)) <= limits.request_bytes) return spec;
  }
  throw new ChainyardError(
    "too_large",
    `The body is larger than ${limits.request_bytes} bytes (limits.request_bytes).`,
  );
}
