// An OpenAI-compatible server with no latency of its own, run as a process. A model's name selects its script.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf, slowMs } from "./replies.mjs";
import { closeGate, embeddingOf, scripts } from "./scripts.mjs";
import { orders } from "./text.mjs";

const pauseMs = { burst: 0, paced: 5, slow: 1000 };
const eventStream = { "content-type": "text/event-stream" };
const usage = { prompt_tokens: 24, completion_tokens: 200, total_tokens: 224 };
const envelope = { id: "chatcmpl-0123456789abcdefghijklmnopqrs", created: 1_700_000_000, model: "scripted" };
/** For each stream that is going, what sends the rest of it at once. */
const finishers = new Set();
/** Makes each answer's id its own, since LangGraph merges messages by it. */
let answers = 0;
let openGate;

const eventOf = (fields) => `data: ${JSON.stringify({ ...envelope, object: "chat.completion.chunk", ...fields })}\n\n`;
const deltaOf = (delta, finish_reason = null) => eventOf({ choices: [{ index: 0, delta, finish_reason }] });
const [, ...laterEvents] = chunksOf("").map((content) => deltaOf({ content }));
const ending = `${deltaOf({}, "stop")}${eventOf({ choices: [], usage })}data: [DONE]\n\n`;

function stream({ model, messages }, response) {
  let sent = 0;
  const finish = () => {
    stop();
    while (sent < laterEvents.length) response.write(laterEvents[sent++]);
    response.end(ending);
  };
  const next = () => (sent < laterEvents.length ? response.write(laterEvents[sent++]) : finish());
  const timer = pauseMs[model] > 0 ? setInterval(next, pauseMs[model]) : undefined;
  const stop = () => {
    clearInterval(timer);
    finishers.delete(finish);
  };
  response.writeHead(200, eventStream);
  response.write(deltaOf({ role: "assistant", content: messages.at(-1).content }));
  if (!timer) return finish();
  finishers.add(finish);
  response.on("close", stop);
}

async function answer(request, response) {
  const said = await scripts[request.model](request);
  if (!said) return response.writeHead(429).end('{"error": {"message": "Too many concurrent requests"}}');
  const message = { role: "assistant", ...said };
  const id = envelope.id + ++answers;
  if (request.stream) return response.writeHead(200, eventStream).end(deltaOf(message) + ending);
  const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
  send(response, { ...envelope, id, object: "chat.completion", choices, usage });
}

function send(response, payload = {}) {
  response.setHeader("content-type", "application/json").end(JSON.stringify(payload));
}

/** All but completions: embeddings, a slow tool, a long list, and what the benchmarks control it with. */
const routes = {
  "/v1/embeddings": ({ input }) => ({ data: input.map((text, index) => ({ index, embedding: embeddingOf(text) })) }),
  "/slow-tool": () => sleep(slowMs),
  "/orders": () => orders(320_000),
  "/answers": () => answers,
  "/close-gate"() {
    openGate = closeGate();
  },
  "/open-gate": () => openGate(),
  "/finish-streams"() {
    for (const finish of finishers) finish();
  },
};

async function route(url, request, response) {
  if (url === "/v1/chat/completions") (request.model in pauseMs ? stream : answer)(request, response);
  else send(response, await routes[url.split("?")[0]]?.(request));
}

createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  let body = "";
  request.setEncoding("utf8").on("data", (text) => {
    body += text;
  });
  request.on("end", () => route(request.url, JSON.parse(body || "{}"), response));
}).listen({ host: "127.0.0.1", port: Number(process.env.PORT), backlog: 4096 });
