import { ok } from "../support/client.js";
import { question } from "./batching.js";

/** Cases that a model gets right only once it has seen the form of an answer. */
export const bracketed = (count) =>
  Array.from({ length: count }, (_, n) => ({ inputs: { input: `word${n}.` }, expected: `<<word${n}.>>` }));

export const imitate = (call) => (call.text.includes("<<") ? `<<${question(call)}>>` : question(call));

export const isTeacher = (call) => call.text.includes("You improve the instructions");

/** The routes of optimizations, on a client of the API. */
export function optimizationsOf(client) {
  let datasets = 0;
  const post = async ({ cases, ...request }) => {
    const dataset = request.dataset ?? `cases-${++datasets}`;
    if (cases) ok(await client.send("PUT", `/v1/datasets/${dataset}`, cases));
    return client.send("POST", "/v1/optimizations", { budget: { max_model_calls: 300 }, ...request, dataset });
  };
  const settled = (id) => client.get(`/v1/optimizations/${id}?wait_ms=25000`);
  return {
    post,
    settled,
    start: async (request) => ok(await post(request)).id,
    run: async (request) => settled(ok(await post(request)).id),
    heldOutOf: async ({ before }) => (await client.get(`/v1/batches/${before.batch_id}/results`)).data,
  };
}
