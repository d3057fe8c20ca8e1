import { ok } from "../support/client.js";

export const question = (call) => call.body.messages.at(-1).content;

/** Cases that a model gets right by turning `q7` into `a7`. */
export const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, inputs: { input: `q${n}` }, expected: `a${n}` }));

export const rightAnswer = (call) => question(call).replace("q", "a");

/** The routes of batches, on a client of the API. */
export function batchesOf(client) {
  const post = (request, options = {}) => client.send("POST", "/v1/batches", request, options);
  const settled = (id) => client.get(`/v1/batches/${id}?wait_ms=25000`);
  return {
    post,
    settled,
    start: async (request) => ok(await post(request)).id,
    run: async (request) => settled(ok(await post(request)).id),
    results: async (id, query = "") => (await client.get(`/v1/batches/${id}/results?limit=1000${query}`)).data,
    retry: async (id, body = undefined) => settled(ok(await client.send("POST", `/v1/batches/${id}/retry`, body)).id),
  };
}
