import { gives } from "../support/client.js";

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
