import { isObject } from "../../schemas/json.js";
import type { Limits } from "../../schemas/limits.js";
import { ChainyardError } from "../../src/base/errors.js";

// Clients of other protocols put a file in its message, as a data: URL. Only such files may take a body past the usual limit.

const mark = ";base64,";
const mostFiles = 1000;

export function bodyLimitWithFiles({ request_bytes, document_bytes }: Limits): number {
  return request_bytes + Math.ceil(document_bytes / 3) * 4;
}

/** Parses a body that is over `limits.request_bytes`, if the rest of it is within that. */
export async function readBodyWithFiles(bytes: Buffer, limits: Limits, parse: () => unknown): Promise<unknown> {
  const excess = bytes.length - limits.request_bytes;
  // The first count keeps megabytes of anything else from being parsed. Only the second can tell what is a file.
  if (base64BytesIn(bytes) >= excess) {
    const body = await parse();
    if (dataUrlsIn(body).reduce((sum, url) => sum + url.length, 0) >= excess) return body;
  }
  const message = `The body, apart from its files as data: URLs, is larger than ${limits.request_bytes} bytes (limits.request_bytes).`;
  throw new ChainyardError("too_large", message);
}

function base64BytesIn(bytes: Buffer): number {
  let [total, end] = [0, 0];
  for (let files = 0; files < mostFiles; files++) {
    const start = bytes.indexOf(mark, end);
    end = start === -1 ? -1 : bytes.indexOf('"', start);
    if (end === -1) break;
    total += end - start;
  }
  return total;
}

/** Those in the parts of a chat completion, a response or a UI message. */
function dataUrlsIn(body: unknown): string[] {
  const under = (values: unknown[], ...names: string[]) =>
    values.flatMap((value) => (isObject(value) ? names.flatMap((name) => value[name] ?? []) : []));
  const parts = under(under([body], "messages", "message", "input"), "content", "parts");
  const urls = under([...parts, ...under(parts, "image_url", "file")], "url", "image_url", "file_data", "file_url");
  return urls.filter((url): url is string => typeof url === "string" && url.startsWith("data:"));
}
