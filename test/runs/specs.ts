import { randomUUID } from "node:crypto";
import { ok } from "../support/client.js";

export const llm = (prompt = "{{input}}", more = {}) => ({ type: "llm", prompt, ...more });
export const pipeline = (...steps) => ({ type: "pipeline", steps });
export const ask = (message = "Go on?", more = {}) => ({ type: "approval", message, ...more });

/** An unsafe call to the scripted API. */
export const order = (api, item = "{{input}}", more = {}) => ({
  type: "http",
  method: "POST",
  url: `${api.url}/orders`,
  body: { item },
  ...more,
});

/** The items that the scripted API has been sent orders for. */
export const ordered = (api) =>
  api.requests.filter(({ path }) => path === "/orders").map(({ body }) => JSON.parse(body).item);

export const newKey = () => ({ headers: { "idempotency-key": randomUUID() } });

export const resume = (client, id, answer = {}) =>
  client.send("POST", `/v1/runs/${id}/resume`, { approved: true, ...answer });

/** Answers an approval, and gives the run when it is next at rest. */
export async function approve(client, id, answer = {}) {
  ok(await resume(client, id, answer));
  return client.settled(id);
}

/** A reply, for the model or the API, that is held back until `release`. */
export function held() {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return { reply: () => released, release };
}

export const withLimits = (limits) => () => ({ file: { limits } });
