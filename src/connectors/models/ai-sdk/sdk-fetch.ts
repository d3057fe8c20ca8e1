import { randomUUID } from "node:crypto";
import { fetch } from "undici";
import { fromJson, toJson } from "../../../../schemas/json-text.js";
import { connectionFailure, parseJson, readPayload } from "../failure.js";
import { mergeBody, type RemoteModel } from "../protocol.js";

const mark = randomUUID();
const marked = new RegExp(`"${mark}(-?\\d+)"`, "g");
const longestError = 64 * 1024;

/** `fetch` over the provider's connections, with its `extra_body`. A failure is read as for every other protocol. */
export function sdkFetch({ provider, extraBody }: RemoteModel): typeof globalThis.fetch {
  const { protocol } = provider.settings;
  return async (input, init = {}) => {
    const url = new URL(String(input));
    let body = String(init.body);
    // Bedrock's requests come here signed.
    if (protocol !== "bedrock") {
      for (const [name, value] of provider.url.searchParams) url.searchParams.set(name, value);
      if (extraBody) body = toJson(mergeBody(fromJson<object>(body), extraBody));
    }
    const sent = { method: "POST", headers: [...new Headers(init.headers)], body, signal: init.signal };
    const response = await fetch(url, { ...sent, redirect: "manual", dispatcher: provider.dispatcher }).catch(
      (error) => {
        throw connectionFailure(error, false);
      },
    );
    const { status } = response;
    const headers = Object.fromEntries(response.headers);
    // undici's own types and Node's copy of them describe the same objects.
    const stream = response.body as ReadableStream<Uint8Array> | null;
    if (status >= 300 || /html/.test(headers["content-type"] ?? "")) {
      readPayload({ status, headers, text: await readStart(stream) });
    }
    return new Response(protocol === "google" ? stream && markIntegers(stream) : stream, { status, headers });
  };
}

async function readStart(stream: ReadableStream<Uint8Array> | null): Promise<string> {
  let text = "";
  for await (const piece of stream?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.length > longestError) break;
  }
  return text;
}

/** Google sends a call's arguments as an object, whose long integers the library's parser would round. */
function markIntegers(stream: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const markLine = (line: string) => {
    const data = line.startsWith("data:") && /\d{16}/.test(line) ? parseJson(line.slice(5)) : undefined;
    return data ? `data: ${toJson(data, (_, part) => (typeof part === "bigint" ? mark + part : part))}` : line;
  };
  let rest = "";
  const lines = new TransformStream<string, string>({
    transform(piece, controller) {
      const [first, ...others] = piece.split("\n");
      const whole = [rest + first, ...others];
      rest = whole.pop() ?? "";
      if (whole.length > 0) controller.enqueue(`${whole.map(markLine).join("\n")}\n`);
    },
    flush: (controller) => controller.enqueue(markLine(rest)),
  });
  return stream.pipeThrough(new TextDecoderStream()).pipeThrough(lines).pipeThrough(new TextEncoderStream());
}

export function unmarkIntegers(json: string): string {
  return json.replace(marked, "$1");
}
