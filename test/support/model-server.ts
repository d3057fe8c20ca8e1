import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export interface ModelCall {
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever was sent
  body: any;
  headers: IncomingHttpHeaders;
  /** The contents of all the messages, a line each. */
  text: string;
  /** Whether the caller left before the reply had ended. */
  hungUp: boolean;
}

/** Returns a reply, or returns nothing and answers (or hangs) by itself. */
export type Responder = (call: ModelCall, response: ServerResponse) => unknown;

/** Text, an object to send as JSON text, or a function. */
export type Reply = string | Responder | object;

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };

/** Any value as one event of a stream. */
export const event = (data: unknown) => `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;

export const done = event("[DONE]");

/** One chunk of a streamed completion. A string is the delta's content. */
export function chunk(delta: string | object, finish_reason: string | null = null): string {
  const choice = { index: 0, delta: typeof delta === "string" ? { content: delta } : delta, finish_reason };
  return event({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "scripted", choices: [choice] });
}

/** The body of a blocking completion. A string is the message's content. */
export function completion(message: string | object, finish_reason = "stop") {
  const said = { role: "assistant", ...(typeof message === "string" ? { content: message } : message) };
  const choices = [{ index: 0, message: said, finish_reason }];
  return { id: "chatcmpl-1", object: "chat.completion", created: 1, model: "scripted", choices, usage };
}

/** Answers with exactly this body: a string as it is, anything else as JSON. */
export function rawReply(status: number, body: unknown, headers: Record<string, string> = {}): Responder {
  return (_, response) => {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  };
}

/** Answers with an error in OpenAI's shape. A string is its message. A retry is invited at once, to keep tests quick. */
export function errorReply(status: number, error: string | object = "It failed.", headers?: Record<string, string>) {
  const body = { error: typeof error === "string" ? { message: error, type: null, code: null } : error };
  return rawReply(status, body, headers ?? { "retry-after-ms": "1" });
}

/** Starts an event stream with these events, and leaves it open. */
export function openStream(response: ServerResponse, ...events: string[]): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.flushHeaders();
  for (const text of events) response.write(text);
}

/** Answers with exactly these events, and adds no end marker. */
export function streamReply(...events: string[]): Responder {
  return (_, response) => {
    openStream(response, ...events);
    response.end();
  };
}

/** Answers with this text and finish reason, streamed in small pieces if the call asks for a stream. */
export function textReply(text: string, finishReason = "stop"): Responder {
  return (call, response) => {
    if (!call.body.stream) return rawReply(200, completion(text, finishReason))(call, response);
    const pieces = (text.match(/[\s\S]{1,3}/gu) ?? []).map((piece) => chunk(piece));
    const counted = call.body.stream_options?.include_usage ? [event({ choices: [], usage })] : [];
    const events = [chunk({ role: "assistant", content: "" }), ...pieces, chunk({}, finishReason), ...counted, done];
    return streamReply(...events)(call, response);
  };
}

/** Never answers. */
export const hang: Responder = () => undefined;

/** A scripted OpenAI-compatible server on loopback. */
export async function startModelServer() {
  const calls: ModelCall[] = [];
  const embeddingCalls: ModelCall[] = [];
  const faults: string[] = [];
  let scripted: Reply[] = [];
  let standing: Reply | undefined;
  let toVector: ((text: string) => ArrayLike<number>) | undefined;
  let modelIds = ["scripted"];

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const sent = await readText(request).catch(() => undefined);
    if (sent === undefined) return;
    const body = sent ? JSON.parse(sent) : {};
    const text = (body.messages ?? []).map((message: { content: string }) => message.content).join("\n");
    const call: ModelCall = { body, headers: request.headers, text, hungUp: false };
    response.once("close", () => {
      call.hungUp = !response.writableEnded;
    });
    const next = replyTo(request.url?.split("?")[0], call);
    const reply = typeof next === "function" ? await next(call, response) : next;
    if (reply === undefined || response.headersSent) return;
    if (typeof reply === "function") await reply(call, response);
    else textReply(typeof reply === "string" ? reply : JSON.stringify(reply))(call, response);
  }

  function replyTo(path: string | undefined, call: ModelCall): Reply {
    if (path === "/v1/models") return rawReply(200, { object: "list", data: modelIds.map((id) => ({ id })) });
    if (path === "/v1/chat/completions") calls.push(call);
    else if (path === "/v1/embeddings") embeddingCalls.push(call);
    else return errorReply(404, `There is no ${path}.`);
    const vectorOf = toVector;
    if (path === "/v1/embeddings" && vectorOf) {
      const data = [call.body.input].flat().map((text, index) => ({ index, embedding: Array.from(vectorOf(text)) }));
      return rawReply(200, { object: "list", data });
    }
    const reply = scripted.shift() ?? standing;
    if (reply === undefined) faults.push(`A call too many: ${JSON.stringify(call.body).slice(0, 500)}`);
    return reply ?? errorReply(400, "The script has no reply left.");
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => {
      faults.push(`A reply threw: ${error?.stack ?? error}`);
      response.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    // A server that listens on TCP always has a port.
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** The chat calls so far. */
    calls,
    embeddingCalls,
    /** Adds replies for the next calls, in order. */
    script(...replies: Reply[]) {
      scripted.push(...replies);
    },
    /** Sets the reply to every call that the script does not cover. */
    always(reply: Reply) {
      standing = reply;
    },
    /** Answers embedding calls. Without it they take their replies from the script. */
    embed(textToVector: (text: string) => ArrayLike<number>) {
      toVector = textToVector;
    },
    /** Sets the models that the server lists. */
    list(...ids: string[]) {
      modelIds = ids;
    },
    reset() {
      for (const record of [calls, embeddingCalls, faults]) record.length = 0;
      [scripted, standing, toVector, modelIds] = [[], undefined, undefined, ["scripted"]];
    },
    /** Throws on a call too many, a reply that threw, or a scripted reply that was never asked for. */
    verify() {
      const unasked = scripted.length > 0 ? [`${scripted.length} scripted replies were never asked for.`] : [];
      if (faults.length + unasked.length > 0) throw new Error([...faults, ...unasked].join("\n"));
    },
    async close() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}
