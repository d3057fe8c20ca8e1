import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect } from "vitest";

/** Waits until the condition gives something, and gives that. */
export async function until(condition, limitMs = 15_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(10);
  }
}

/** The body of a reply that succeeded. */
export function ok(reply) {
  expect(reply.status, reply.text.slice(0, 1000)).toBeLessThan(300);
  return reply.body;
}

/** The body of a reply that is a problem with this code. */
export function problem(reply, code) {
  expect(reply.body?.code, reply.text.slice(0, 1000)).toBe(code);
  expect(reply.headers.get("content-type")).toContain("application/problem+json");
  expect(reply.status).toBe(reply.body.status);
  return reply.body;
}

/** A response's events as they come, each `{ id, event, data }`, with `data` parsed where it is JSON. */
export async function* eventsOf(response) {
  if (!response.headers.get("content-type")?.includes("text/event-stream")) throw new Error(await response.text());
  const messages = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { id, event, data } of messages)
    yield { id, event, data: data.startsWith("{") ? JSON.parse(data) : data };
}

export async function allEvents(response) {
  const events = [];
  for await (const event of eventsOf(await response)) events.push(event);
  return events;
}

/** The text that a reader of these events ends up with. */
export function textOf(events) {
  let text = "";
  for (const { event, data } of events) {
    if (event === "delta") text += data.text;
    if (event === "text.reset") text = data.text;
  }
  return text;
}

/** A `transform` that gives these outputs. */
export const gives = (output, more = {}) => ({ type: "transform", output, ...more });

/** A client of the public API. A body that is text or bytes is sent as it is, and any other as JSON. */
export function clientOf(url, standingHeaders = () => ({})) {
  const open = (method, path, body = undefined, { headers = {}, signal = undefined } = {}) =>
    fetch(url() + path, {
      method,
      signal,
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...standingHeaders(), ...headers },
    });

  async function send(method, path, body = undefined, options = {}) {
    const response = await open(method, path, body, options);
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  const get = async (path) => ok(await send("GET", path));

  /** A chain is a stored one's ref, or an inline spec. */
  const target = (chain, body) =>
    typeof chain === "string" ? [`/v1/chains/${chain}/runs`, body] : ["/v1/runs", { chain, ...body }];

  return {
    open,
    send,
    get,
    /** Stores a chain and gives its name. */
    async define(spec, name = `chain-${randomUUID().slice(0, 8)}`) {
      ok(await send("PUT", `/v1/chains/${name}`, spec));
      return name;
    },
    check: async (spec) => ok(await send("POST", "/v1/check", spec)),
    run: (chain, inputs = {}, more = {}, options = {}) => send("POST", ...target(chain, { inputs, ...more }), options),
    openStream: (chain, inputs = {}, more = {}, options = {}) =>
      open("POST", ...target(chain, { inputs, response_mode: "streaming", ...more }), options),
    stream: (chain, inputs = {}, more = {}) =>
      allEvents(open("POST", ...target(chain, { inputs, response_mode: "streaming", ...more }))),
    /** Starts a background run and gives its id. */
    submit: async (chain, inputs = {}, more = {}) =>
      ok(await send("POST", ...target(chain, { inputs, response_mode: "background", ...more }))).id,
    chat: (name, message, more = {}) => send("POST", `/v1/chains/${name}/chat`, { message, ...more }),
    steps: async (id) => (await get(`/v1/runs/${id}/steps?limit=1000`)).data,
    /** The run once it has ended or waits. */
    settled: (id) => get(`/v1/runs/${id}?wait_ms=25000`),
  };
}
