// An OpenAI-compatible server with no latency of its own, run as a process. A model's name selects its script.
import { createServer } from "node:http";
import { lookUp } from "../contestants/tasks.mjs";
import { chunksOf, echoOf, reportOf } from "./replies.mjs";

const pauseMs = { burst: 0, paced: 5, slow: 1000 };
const usage = { prompt_tokens: 24, completion_tokens: 200, total_tokens: 224 };
const envelope = { id: "chatcmpl-0123456789abcdefghijklmnopqrs", created: 1_700_000_000, model: "scripted" };
/** For each stream that is going, what sends the rest of it at once. */
const finishers = new Set();
/** Makes each answer's id its own, since LangGraph merges messages by it. */
let answers = 0;

const scripts = {
  echo: ({ messages }) => ({ content: echoOf(messages.at(-1).content, messages.length) }),
  picker: ({ messages }) => ({ content: JSON.stringify({ choice: /for (\w+)/.exec(messages.at(-1).content)[1] }) }),

  /** Asks for the tool, as a tool call or as a plan, and then reports its result. */
  agent({ messages, tools }) {
    const { content } = messages.at(-1);
    const state = /shipped-\d+/.exec(content)?.[0];
    if (state) return { content: reportOf(state) };
    const inputs = { order: /order (\d+)/.exec(content)[1] };
    const call = { id: "a1", type: "function", function: { name: lookUp.name, arguments: JSON.stringify(inputs) } };
    if (tools) return { content: null, tool_calls: [call] };
    const actions = [{ id: "a1", tool: lookUp.name, inputs }];
    return { content: JSON.stringify({ thought: "Look it up.", actions, done: true }) };
  },
};

function answer(request, response) {
  const message = { role: "assistant", ...scripts[request.model](request) };
  const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ ...envelope, id: envelope.id + ++answers, object: "chat.completion", choices, usage }));
}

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
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(deltaOf({ role: "assistant", content: messages.at(-1).content }));
  if (!timer) return finish();
  finishers.add(finish);
  response.on("close", stop);
}

function route(url, body, response) {
  if (url === "/v1/chat/completions") {
    const request = JSON.parse(body);
    return request.stream ? stream(request, response) : answer(request, response);
  }
  if (url === "/finish-streams") for (const finish of finishers) finish();
  response.end("{}");
}

createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  let body = "";
  request.setEncoding("utf8").on("data", (text) => {
    body += text;
  });
  request.on("end", () => route(request.url, body, response));
}).listen({ host: "127.0.0.1", port: Number(process.env.PORT), backlog: 4096 });
