import { fetch } from "undici";
import { fromJson, IntegerMarks, toJson } from "../../../../schemas/json-text.js";
import { markingStream } from "../../../base/text/line-marker.js";
import { connectionFailure, readPayload } from "../failure.js";
import { mergeBody, type RemoteModel } from "../protocol.js";

/** Google sends a call's arguments as an object, whose long integers its library would round. */
export const marks = new IntegerMarks();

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
    const marking = protocol === "google" && markingStream(marks, provider.limits.response_bytes);
    return new Response(marking ? stream?.pipeThrough(marking) : stream, { status, headers });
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
