import { expect, onTestFinished } from "vitest";
import { sendJson } from "../support/api-server.js";
import { clientOf, gives, ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { createWorld, startInProcess } from "../support/service.js";

const forEver = 100_000;

/** A world whose store keeps everything, however old. It is closed with the test. */
export async function createKeepingWorld() {
  const limits = { keep_runs_days: forEver, keep_approvals_days: forEver, takeover_ms: 2000, shutdown_ms: 100 };
  const world = await createWorld(({ api }) => ({ file: { credentials: { shop: { origin: api.url } }, limits } }));
  world.model.embed((text) => ["refund", "parcel", "lamp"].map((word) => text.toLowerCase().split(word).length - 0.9));
  onTestFinished(() => world.close());
  return world;
}

/** A service on that world, with a client for it. It is stopped with the test. */
export async function serve(world) {
  const running = await startInProcess(world);
  onTestFinished(() => running.stop());
  return { ...clientOf(() => running.url), ...world, stop: running.stop };
}

const post = (path) => ({ type: "http", method: "POST", url: path, credential: "shop", body: { note: "{{input}}" } });

const manifest = `apiVersion: chain.arcadia.kubeagi.k8s.com.cn/v1alpha1
kind: LLMChain
metadata: { name: imported }
spec: { temperature: 0.2 }
`;

/** Stores one of everything, and leaves one run waiting, one in the middle of a model call, and a webhook undelivered. */
export async function fill(service) {
  const { model, api, send, define, run } = service;
  await define(gives({ output: "Hello {{name}}" }), "greet");
  ok(await send("PUT", "/v1/chains/greet/aliases/live", { version: 1 }));
  await define({ type: "ref", chain: "greet" }, "pinned");
  await define(gives({ output: "Goodbye {{name}}" }), "greet");
  await define(
    { type: "pipeline", memory: {}, steps: [{ type: "llm", name: "scribe", memory: { scope: "own" } }] },
    "talk",
  );
  const approval = { type: "approval", message: "Pay {{input}}?" };
  await define({ type: "pipeline", steps: [post("/reserve"), { type: "llm" }, approval, post("/pay")] }, "refund");
  await define({ type: "pipeline", steps: [post("/order"), { type: "llm" }] }, "order");
  ok(await send("POST", "/v1/imports/arcadia", manifest, { headers: { "content-type": "application/yaml" } }));

  ok(await send("PUT", "/v1/knowledge/rules", { embedding_model: "embedder" }));
  const markdown = { headers: { "content-type": "text/markdown" } };
  ok(
    await send(
      "PUT",
      '/v1/knowledge/rules/documents/refunds?metadata={"team":"care"}',
      "# Refunds\n\nA refund takes five days.",
      markdown,
    ),
  );
  ok(await send("PUT", "/v1/knowledge/rules/documents/parcels", "A parcel is sent at noon. 包裹中午寄出。", markdown));

  model.script("Hello Ada", "Nul \0 and 'quotes' ; 😀", "twenty", hang);
  const { conversation_id } = ok(await service.chat("talk", "I am Ada", { user: "ada" }));
  const keyed = { headers: { "idempotency-key": "once" } };
  const succeeded = ok(await run({ type: "llm" }, { input: "Odd text" }, { metadata: { ticket: "7" } }, keyed)).id;
  const failed = (await run({ type: "fail", message: "No." })).body.run_id;
  const waiting = ok(await run("refund", { input: "order 7" })).id;
  const running = await service.submit("order", { input: "a lamp" });
  await until(() => model.calls.length === 4);

  api.answer((_, response) => sendJson(response, 503, {}));
  const reported = ok(await run("greet", { name: "Bo" }, { webhook: { url: `${api.url}/hook` } })).id;
  await until(() => api.requests.some(({ path }) => path === "/hook"));
  return { conversation_id, succeeded, failed, waiting, running, reported };
}

/** What the API shows of all that stays as it is, by path. */
export async function readBack(service, { conversation_id, succeeded, failed, waiting }) {
  const paths = [
    ...["greet", "greet@live", "greet/versions", "pinned", "refund", "imported"].map((ref) => `/v1/chains/${ref}`),
    ...[succeeded, failed, waiting].flatMap((id) => [`/v1/runs/${id}`, `/v1/runs/${id}/steps`]),
    "/v1/runs?user=ada",
    "/v1/runs?metadata.ticket=7",
    ...["", "/messages", "/messages?step=scribe"].map((part) => `/v1/conversations/${conversation_id}${part}`),
    "/v1/knowledge/rules",
    "/v1/knowledge/rules/documents/refunds",
    "/v1/webhook-secret",
  ];
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await service.get(path)])));
}

/** A service on a copy of that store carries on: it makes the calls that are left, and none that was made. */
export async function expectToGoOn(service, { conversation_id, succeeded, waiting, running, reported }) {
  const { model, api, send } = service;
  expect(await service.settled(running)).toMatchObject({ status: "succeeded", text: "again" });
  ok(await send("POST", `/v1/runs/${waiting}/resume`, { approved: true }));
  expect(await service.settled(waiting)).toMatchObject({ status: "succeeded", usage: { model_calls: 1 } });
  const calls = api.requests.filter(({ path }) => path !== "/hook");
  expect(calls).toMatchObject([{ path: "/pay", body: '{"note":"twenty"}' }]);
  expect(model.calls).toHaveLength(1);

  expect(ok(await send("POST", `/v1/runs/${succeeded}/replay`, { offline: true })).text).toContain("Nul \0");
  expect(ok(await service.run("pinned", { name: "Cy" })).text).toBe("Hello Cy");
  ok(await service.chat("talk", "Who am I?", { user: "ada", conversation_id }));
  expect(model.calls.at(-1).text).toBe("I am Ada\nHello Ada\nWho am I?");

  const search = async (body) => ok(await send("POST", "/v1/knowledge/rules/search", body)).data[0]?.document;
  expect(await search({ query: "refunds", filter: { team: "care" } })).toBe("refunds");
  ok(
    await send("PUT", "/v1/knowledge/rules/documents/new", "Lamps glow.", {
      headers: { "content-type": "text/plain" },
    }),
  );
  expect([await search({ query: "包裹" }), await search({ query: "lamp" })]).toEqual(["parcels", "new"]);
  await until(() => api.requests.some(({ path, body }) => path === "/hook" && body.includes(reported)), 25_000);
}
