import { ok } from "../support/client.js";

/** In everything that `stock` stores, and in no request of `routeCalls`. */
export const mark = "confidential";

const optimizing = { chain: { type: "llm" }, dataset: "labelled", budget: { max_model_calls: 0 } };

/** One of each thing that a namespace can hold. */
export async function stock(client) {
  const send = async (...request) => ok(await client.send(...request));
  await client.define({ type: "transform", description: mark, output: { output: `${mark} {{input}}` } }, "greeter");
  await client.define({ type: "approval", message: mark }, "gate");
  await send("PUT", "/v1/chains/greeter/aliases/live", { version: 1 });
  await send("PUT", "/v1/knowledge/handbook", {});
  await send("PUT", `/v1/knowledge/handbook/documents/rules`, `${mark} rules`, {
    headers: { "content-type": "text/plain" },
  });
  await send("PUT", "/v1/datasets/samples", [{ input: mark }]);
  await send(
    "PUT",
    "/v1/datasets/labelled",
    Array.from({ length: 9 }, (_, n) => ({ input: `${mark} ${n}`, expected: "yes" })),
  );
  const { id: optimization } = await send("POST", "/v1/optimizations", optimizing);
  await client.get(`/v1/optimizations/${optimization}?wait_ms=25000`);
  const ended = ok(await client.chat("greeter", mark, { user: "ada", conversation_id: "talk" })).id;
  const { id: batch } = await send("POST", "/v1/batches", { chain: "greeter", dataset: "samples" });
  const { id: heldBatch } = await send("POST", "/v1/batches", { chain: "gate", dataset: "samples" });
  for (const id of [batch, heldBatch]) await client.get(`/v1/batches/${id}?wait_ms=25000`);
  const { id: key } = await send("POST", "/v1/keys", { name: mark });
  const { id: file } = await send("POST", `/v1/files?name=${mark}.txt&user=ada`, mark, {
    headers: { "content-type": "text/plain" },
  });
  return { file, key, ended, batch, heldBatch, optimization, waiting: ok(await client.run("gate")).id };
}

const spec = { type: "transform", output: { output: "{{input}}" } };
const inputs = { input: "hello" };
const manifest = { kind: "LLMChain", metadata: { name: "imported" }, spec: {} };
const toolCall = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "greeter", arguments: inputs } };
const arcadiaUpload = {
  contentType: "multipart/form-data; boundary=b",
  body: `--b\r\nContent-Disposition: form-data; name="app_name"\r\n\r\ngreeter\r\n--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\nhello\r\n--b--`,
};
const messages = [{ role: "user", content: "hello" }];

/**
 * A request for each route that needs a key, about what `stock` stored, with the scopes that it needs. In another
 * namespace it is 404, unless it has its own `refusal`, or works `anywhere` on that namespace's own data.
 */
export const routeCalls = ({
  file = "",
  key = "",
  ended = "",
  batch = "",
  heldBatch = "",
  optimization = "",
  waiting = "",
} = {}) => ({
  "GET /metrics": { scopes: [], anywhere: true },
  "GET /v1/caller": { scopes: [], anywhere: true },
  "GET /v1/chains": { scopes: ["read"], anywhere: true },
  "GET /v1/chains/:ref": { scopes: ["read"], path: "/v1/chains/greeter@live" },
  "PUT /v1/chains/:ref": { scopes: ["write"], path: "/v1/chains/greeter", body: spec, anywhere: true },
  "DELETE /v1/chains/:ref": { scopes: ["write"], path: "/v1/chains/greeter" },
  "GET /v1/chains/:ref/versions": { scopes: ["read"], path: "/v1/chains/greeter/versions" },
  "GET /v1/chains/:ref/openapi.json": { scopes: ["read"], path: "/v1/chains/greeter/openapi.json" },
  "PUT /v1/chains/:ref/aliases/:alias": {
    scopes: ["write"],
    path: "/v1/chains/greeter/aliases/next",
    body: { version: 1 },
  },
  "DELETE /v1/chains/:ref/aliases/:alias": { scopes: ["write"], path: "/v1/chains/greeter/aliases/live" },
  "POST /v1/check": { scopes: ["read"], body: { type: "ref", chain: "greeter" }, refusal: /not stored/ },

  "POST /v1/chains/:ref/runs": { scopes: ["run"], path: "/v1/chains/greeter/runs", body: { inputs } },
  "POST /v1/chains/:ref/chat": {
    scopes: ["run"],
    path: "/v1/chains/greeter/chat",
    body: { message: "hello", user: "ada", conversation_id: "talk" },
  },
  "POST /v1/runs": {
    scopes: ["run", "write"],
    body: { chain: { type: "ref", chain: "greeter" }, inputs },
    refusal: /not stored/,
  },
  "POST /v1/orchestrate": {
    scopes: ["run"],
    body: { query: "hello", available_tasks: ["greeter"], planner: "react" },
    refusal: /not stored/,
  },
  "GET /v1/runs": { scopes: ["read"], anywhere: true },
  "GET /v1/runs/:id": { scopes: ["read"], path: `/v1/runs/${ended}` },
  "DELETE /v1/runs/:id": { scopes: ["write"], path: `/v1/runs/${ended}` },
  "GET /v1/runs/:id/request": { scopes: ["read"], path: `/v1/runs/${ended}/request` },
  "GET /v1/runs/:id/steps": { scopes: ["read"], path: `/v1/runs/${ended}/steps` },
  "GET /v1/runs/:id/events": { scopes: ["read"], path: `/v1/runs/${ended}/events` },
  "POST /v1/runs/:id/cancel": { scopes: ["run"], path: `/v1/runs/${waiting}/cancel` },
  "POST /v1/runs/:id/resume": { scopes: ["approve"], path: `/v1/runs/${waiting}/resume`, body: { approved: true } },
  "POST /v1/runs/:id/replay": { scopes: ["run", "read"], path: `/v1/runs/${ended}/replay`, body: {} },
  "POST /v1/runs/:id/feedback": { scopes: ["run"], path: `/v1/runs/${ended}/feedback`, body: { score: 1 } },
  "GET /v1/usage": { scopes: ["read"], path: "/v1/usage?group_by=chain,user", anywhere: true },
  "GET /v1/webhook-secret": { scopes: ["write"], anywhere: true },

  "POST /v1/keys": { scopes: ["keys", "run"], body: {}, anywhere: true },
  "GET /v1/keys": { scopes: ["keys"], anywhere: true },
  "GET /v1/keys/:id": { scopes: ["keys"], path: `/v1/keys/${key}` },
  "DELETE /v1/keys/:id": { scopes: ["keys"], path: `/v1/keys/${key}` },

  "GET /v1/conversations": { scopes: ["read"], anywhere: true },
  "GET /v1/conversations/:id": { scopes: ["read"], path: "/v1/conversations/talk" },
  "DELETE /v1/conversations/:id": { scopes: ["write"], path: "/v1/conversations/talk" },
  "GET /v1/conversations/:id/messages": { scopes: ["read"], path: "/v1/conversations/talk/messages" },
  "DELETE /v1/users/:user": { scopes: ["write"], path: "/v1/users/ada", anywhere: true },

  "POST /v1/files": { scopes: ["run"], body: "hello", anywhere: true },
  "GET /v1/files/:id": { scopes: ["read"], path: `/v1/files/${file}` },
  "GET /v1/files/:id/content": { scopes: ["read"], path: `/v1/files/${file}/content` },
  "DELETE /v1/files/:id": { scopes: ["write"], path: `/v1/files/${file}` },

  "GET /v1/knowledge": { scopes: ["read"], anywhere: true },
  "GET /v1/knowledge/:name": { scopes: ["read"], path: "/v1/knowledge/handbook" },
  "PUT /v1/knowledge/:name": { scopes: ["write"], path: "/v1/knowledge/handbook", body: {}, anywhere: true },
  "DELETE /v1/knowledge/:name": { scopes: ["write"], path: "/v1/knowledge/handbook" },
  "POST /v1/knowledge/:name/rebuild": { scopes: ["write"], path: "/v1/knowledge/handbook/rebuild", body: {} },
  "DELETE /v1/knowledge/:name/rebuild": { scopes: ["write"], path: "/v1/knowledge/handbook/rebuild" },
  "POST /v1/knowledge/:name/search": {
    scopes: ["read"],
    path: "/v1/knowledge/handbook/search",
    body: { query: "rules" },
  },
  "GET /v1/knowledge/:name/documents": { scopes: ["read"], path: "/v1/knowledge/handbook/documents" },
  "GET /v1/knowledge/:name/documents/:id": { scopes: ["read"], path: "/v1/knowledge/handbook/documents/rules" },
  "PUT /v1/knowledge/:name/documents/:id": {
    scopes: ["write"],
    path: "/v1/knowledge/handbook/documents/rules",
    body: "other rules",
  },
  "DELETE /v1/knowledge/:name/documents/:id": { scopes: ["write"], path: "/v1/knowledge/handbook/documents/rules" },

  "GET /v1/datasets": { scopes: ["read"], anywhere: true },
  "GET /v1/datasets/:ref": { scopes: ["read"], path: "/v1/datasets/samples@1" },
  "PUT /v1/datasets/:ref": { scopes: ["write"], path: "/v1/datasets/samples", body: [inputs], anywhere: true },
  "DELETE /v1/datasets/:ref": { scopes: ["write"], path: "/v1/datasets/samples" },
  "GET /v1/datasets/:ref/cases": { scopes: ["read"], path: "/v1/datasets/samples/cases" },
  "POST /v1/datasets/:ref/cases": {
    scopes: ["write", "read"],
    path: "/v1/datasets/samples/cases",
    body: { run_id: ended },
  },
  "POST /v1/batches": { scopes: ["run", "read"], body: { chain: "greeter", dataset: "samples" } },
  "GET /v1/batches": { scopes: ["read"], anywhere: true },
  "GET /v1/batches/:id": { scopes: ["read"], path: `/v1/batches/${batch}` },
  "DELETE /v1/batches/:id": { scopes: ["write"], path: `/v1/batches/${batch}` },
  "GET /v1/batches/:id/results": { scopes: ["read"], path: `/v1/batches/${batch}/results?format=csv` },
  "POST /v1/batches/:id/cancel": { scopes: ["run"], path: `/v1/batches/${heldBatch}/cancel` },
  "POST /v1/batches/:id/retry": { scopes: ["run"], path: `/v1/batches/${batch}/retry` },
  "POST /v1/optimizations": { scopes: ["run", "read", "write"], body: optimizing },
  "GET /v1/optimizations": { scopes: ["read"], anywhere: true },
  "GET /v1/optimizations/:id": { scopes: ["read"], path: `/v1/optimizations/${optimization}` },
  "DELETE /v1/optimizations/:id": { scopes: ["write"], path: `/v1/optimizations/${optimization}` },
  "POST /v1/optimizations/:id/cancel": {
    scopes: ["run"],
    path: `/v1/optimizations/${optimization}/cancel`,
    status: 409,
  },

  "GET /v1/models": { scopes: ["run"], anywhere: true },
  "GET /v1/models/:id": { scopes: ["run"], path: "/v1/models/greeter" },
  "POST /v1/chat/completions": { scopes: ["run"], body: { model: "greeter", messages } },
  "POST /v1/responses": { scopes: ["run"], body: { model: "greeter", input: "hello" } },
  "POST /v1/chains/:ref/ui-messages": {
    scopes: ["run"],
    path: "/v1/chains/greeter/ui-messages",
    body: { id: "page", messages: [{ role: "user", parts: [{ type: "text", text: "hello" }] }] },
  },
  "POST /chat": { scopes: ["run"], body: { query: "hello", app_name: "greeter", response_mode: "blocking" } },
  "POST /chat/conversations/file": { scopes: ["run"], ...arcadiaUpload },
  "POST /v1/imports/arcadia": { scopes: ["write"], body: manifest, anywhere: true },
  "POST /mcp": { scopes: ["run"], body: toolCall, refusal: /no tool/ },
  "GET /mcp": { scopes: ["run"], anywhere: true, status: 405 },
  "DELETE /mcp": { scopes: ["run"], anywhere: true, status: 405 },
});
