// What one caller can cost the others: a noisy neighbour's burst, and the longest stall that a single request causes.

import { once } from "node:events";
import { createServer } from "node:http";
import { startContestant, startModel, stores } from "./harness/contestants.mjs";
import { heavyRequests } from "./harness/heavy-requests.mjs";
import { largeValues } from "./harness/large-values.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { longestStallOf, send } from "./harness/stalls.mjs";
import { median, ratios, timed } from "./harness/statistics.mjs";

const mostStallMs = 100;
const burst = 1000;
const trivial = { type: "transform", output: { output: 1 } };

/** A webhook receiver that never answers at /hangs. `next` resolves when anything else reaches it. */
async function startReceiver() {
  const server = createServer((request, response) => {
    if (request.url !== "/hangs") response.end(() => server.emit("delivered"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return { host, next: () => once(server, "delivered"), stop: () => server.close().closeAllConnections() };
}

/** From submitting a background run until its webhook arrives. */
async function quietMs(server, receiver) {
  const request = { chain: trivial, response_mode: "background", webhook: { url: `http://${receiver.host}/quiet` } };
  const times = [];
  while (times.length < 60)
    times.push(await timed(() => Promise.all([receiver.next(), send(server, "quiet", ["POST", "/v1/runs", request])])));
  return median(times.slice(30));
}

async function measureNeighbour(name, model) {
  const receiver = await startReceiver();
  const server = await startContestant(name, model, { hosts: [receiver.host], limits: { webhook_ms: 600_000 } });
  const alone = await quietMs(server, receiver);
  await model.send("POST", "/close-gate");
  const held = { chain: { type: "llm", model: "held", prompt: "Hello." }, response_mode: "background" };
  const hanging = { chain: trivial, webhook: { url: `http://${receiver.host}/hangs` } };
  for (const request of [held, hanging])
    await load(
      server,
      Array(16).fill(() => server.send("POST", "/v1/runs", request)),
      { requests: burst },
    );
  const beside = await quietMs(server, receiver);
  await model.send("POST", "/open-gate");
  await server.stop();
  receiver.stop();
  return { "a run and its webhook, alone, ms": alone, "beside a burst, ms": beside };
}

async function measureStalls(name, model) {
  const server = await startContestant(name, model, { probe: "stall" });
  await send(server, "default", [
    "POST",
    "/v1/runs",
    "chain: {type: transform, output: {a: '{{1}}'}}",
    "application/yaml",
  ]);
  const stalls = {};
  for (const [what, prepare] of Object.entries({ ...heavyRequests, ...largeValues }))
    stalls[`${what}, ms`] = await longestStallOf(prepare, server, model);
  await server.stop();
  return stalls;
}

export default async function pressure({ contestants, rounds }) {
  const model = await startModel();
  const ours = contestants.filter((name) => stores.includes(name));
  const neighbours = await inRounds(ours, rounds, (name) => measureNeighbour(name, model));
  report("noisy-neighbour", neighbours);
  for (const [name, figures] of Object.entries(neighbours)) {
    const [alone, beside] = Object.values(figures);
    judge(`${name}: a quiet namespace beside a burst, over alone`, ratios(beside, alone), { atMost: 2 });
  }
  const stalls = await inRounds(ours, rounds, (name) => measureStalls(name, model));
  report("longest-stall", stalls);
  for (const [name, figures] of Object.entries(stalls)) {
    const longest = Math.max(...Object.values(figures).map(median));
    judge(`${name}: the longest stall, over ${mostStallMs} ms`, [longest / mostStallMs], { atMost: 1 });
  }
  await model.stop();
}
