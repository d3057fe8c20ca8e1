import { gives } from "../support/client.js";
import { chunk, done, streamReply } from "../support/model-server.js";

export const act = (id, tool, inputs = {}) => ({ id, tool, inputs });
export const plan = (...actions) => ({ thought: "next", actions });
export const lastPlan = (...actions) => ({ ...plan(...actions), done: true });

export const orchestrator = (tools, more = {}) => ({ type: "orchestrator", tools, ...more });

export const echo = gives({ output: "{{input}}" }, { description: "Gives its input back" });
export const broken = { type: "fail", message: "The tool is out of order." };
export const lookup = (api, more = {}) => ({ type: "http", url: `${api.url}/cities/{{city}}`, ...more });
export const order = (api, more = {}) => ({
  type: "http",
  method: "POST",
  url: `${api.url}/orders`,
  body: { item: "{{item}}" },
  ...more,
});

export const pathsOf = (api) => api.requests.map(({ path }) => path);
export const keysIn = (call) => call.text.match(/datapipe:[\w-]+/g) ?? [];

let callsSoFar = 0;

/** A reply that calls tools through the protocol. Each call is `[name, arguments]`, and a string is text beside them. */
export function calling(...parts) {
  const text = parts.filter((part) => typeof part === "string").map((part) => chunk(part));
  const calls = parts.filter(Array.isArray).map(([name, given = {}], index) => {
    const written = typeof given === "string" ? given : JSON.stringify(given);
    return chunk({
      tool_calls: [{ index, id: `call_${++callsSoFar}`, type: "function", function: { name, arguments: written } }],
    });
  });
  return streamReply(...text, ...calls, chunk({}, "tool_calls"), done);
}
