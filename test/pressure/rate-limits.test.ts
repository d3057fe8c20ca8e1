import { beforeAll, expect, test } from "vitest";
import { approve, ask, llm, pipeline } from "../runs/specs.js";
import { ok, problem } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({
  file: { limits: { run_ms: 2000 } },
  env: { CHAINYARD_EMBEDDING_MODEL: "vectors" },
}));
const asText = { headers: { "content-type": "text/plain" } };
const busyFor = (ms) => errorReply(429, "Slow down", { "retry-after-ms": String(ms) });
const inBackground = async (chain, more = {}) => service.settled(await service.submit(chain, { input: "Hi" }, more));

// A first call loads code, which on a busy machine could take all of a run's time.
beforeAll(async () => {
  service.model.script("Hello");
  await inBackground(llm());
});

test("a background run waits longer than run_ms for a provider, and has its time left afterwards", async () => {
  service.model.script(busyFor(2300), "first", "second");
  const { id } = await inBackground(pipeline(llm(), ask(), llm("Again")));
  expect(await approve(service, id)).toMatchObject({ status: "succeeded", text: "second" });
});

test("its clock goes on once it has its turn", async () => {
  service.model.script(busyFor(50), hang);
  expect((await inBackground(llm())).error.message).toContain("limits.run_ms");
});

test("it waits for an embedding model too", async () => {
  service.model.embed(() => [1, 2]);
  ok(await service.send("PUT", "/v1/knowledge/greetings", {}));
  ok(await service.send("PUT", "/v1/knowledge/greetings/documents/hi", "Hi there", asText));
  ok(await service.send("POST", "/v1/knowledge/greetings/search", { query: "Hi" }));
  service.model.reset();
  const vector = (_, response) => void response.end(JSON.stringify({ data: [{ embedding: [1, 2] }] }));
  service.model.script(...Array(4).fill(busyFor(10)), vector);
  expect((await inBackground({ type: "retrieve", knowledge: ["greetings"] })).text).toBe("Hi there");
});

test("a time that was asked for holds, and a caller who waits learns at once that it cannot be met", async () => {
  service.model.script(busyFor(3000));
  expect((await inBackground(llm(), { budget: { timeout_ms: 900 } })).error.code).toBe("model_unavailable");
  problem(await service.run(llm("Hi", { timeout_ms: 100 })), "model_unavailable");
});
