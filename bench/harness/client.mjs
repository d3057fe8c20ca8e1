import { createParser } from "eventsource-parser";
import { Pool } from "undici";

export const apiKey = "a-key-for-the-benchmark";
const headersWith = (key) => ({ "content-type": "application/json", authorization: `Bearer ${key}` });
const usualHeaders = headersWith(apiKey);

/** A client that keeps its connections, and throws on any status that is not a success. */
export function createClient(url) {
  const pool = new Pool(url);

  /** A payload with a media type is sent as it is, and any other as JSON. */
  async function open(method, path, payload, type, headers = usualHeaders) {
    const sent = type
      ? { headers: { ...headers, "content-type": type }, body: payload }
      : { headers, body: JSON.stringify(payload) };
    const { statusCode, body } = await pool.request({ method, path, ...sent });
    if (statusCode >= 300) throw new Error(`${method} ${path} gave ${statusCode}: ${await body.text()}`);
    return body;
  }

  return {
    send: async (...request) => (await open(...request)).json(),

    sendAs: async (key, method, path, payload) =>
      (await open(method, path, payload, undefined, headersWith(key))).json(),

    /** Hands each event's data to `onData`, until the stream ends. */
    async stream(path, payload, onData) {
      const parser = createParser({ onEvent: ({ data }) => onData(data) });
      const decoder = new TextDecoder();
      for await (const bytes of await open("POST", path, payload)) parser.feed(decoder.decode(bytes, { stream: true }));
    },

    /** Reads a stream to its end. */
    follow: async (path) => (await open("GET", path)).text(),

    close: () => pool.destroy(),
  };
}
