import { fork } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { errorReply } from "../support/model-server.js";
import { callOptions, question, recordingSink, useProvider } from "./fixture.js";
import { tinyBert, tinyLlama } from "./tiny-models.js";
import { useHub } from "./use-hub.js";

vi.mock("node:child_process", { spy: true });

const local = useHub();
const provider = useProvider();
const never = new AbortController().signal;
const similarity = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);
const waysToSupply = (reason: string) => ({
  code: "model_unavailable",
  message: expect.stringMatching(new RegExp(`${reason}.*OPENAI_BASE_URL.*hf:owner/repo`)),
});

test("with no setting, the first default that can be had answers, is named in the log, and then needs no hub", async () => {
  local.hub.repositories["HuggingFaceTB/SmolLM2-1.7B-Instruct"] = tinyLlama().files;
  const models = local.open();
  const sink = recordingSink();
  const reply = await models.complete(question, callOptions({ sink }));
  expect(reply).toMatchObject({ text: "Hello there.", model: "SmolLM2-1.7B-Instruct", finish_reason: "stop" });
  expect(sink.writes).toEqual(["Hello", " there."]);
  expect(models.logged.join("\n")).toMatch(
    /Qwen.* cannot be had.*Downloaded 100%.*Converted 100%.*chat model is hf:HuggingFaceTB\/SmolLM2-1.7B-Instruct/s,
  );

  local.hub.close();
  const again = local.open();
  expect(await again.complete(question, callOptions())).toEqual(reply);
  expect(again.logged.join("\n")).not.toContain("cannot be had");
});

test("an embedding model that is named like a repository stays with a provider that serves it", async () => {
  const models = local.open(
    { default_embedding_model: "hf:owner/served" },
    { providers: { default: { base_url: provider.server.url } } },
  );
  const embed = () => models.embedder("hf:owner/served").embed(["Cats"], never);
  provider.server.script(errorReply(401, "Wrong key"));
  await expect(embed()).rejects.toThrow("Wrong key");
  provider.server.embed(() => [3, 4]);
  expect([await embed(), await embed()]).toEqual(Array(2).fill([Float32Array.of(3, 4)]));
  expect(provider.server.embeddingCalls.map(({ body }) => body.input[0])).toEqual(["hello", "hello", "Cats", "Cats"]);
});

test("a repository embeds beside a provider that lacks it, whose own chat model may be named like one", async () => {
  provider.server.script(errorReply(404, "No such model"));
  local.hub.repositories["owner/vectors"] = tinyBert().files;
  const models = local.open(
    { default_model: "hf:owner/served", default_embedding_model: "hf:owner/vectors", local_threads: 2 },
    { providers: { default: { base_url: provider.server.url } } },
  );
  const texts = ["Cats", "cats", "refund", " ", ...Array(20).fill("dog")];
  const [capital, cats, refund, blank, ...dogs] = await models.embedder("hf:owner/vectors").embed(texts, never);
  expect([capital, dogs]).toEqual([cats, Array(20).fill(dogs[0])]);
  expect(similarity(cats, refund)).toBeLessThan(0.9);
  expect(similarity(blank, blank)).toBeCloseTo(1);

  provider.server.script("Hi");
  expect((await models.complete(question, callOptions())).text).toBe("Hi");
});

test("a model that cannot be had names the ways to supply one, and the next run fetches it even if cancelled", async () => {
  const models = local.open({ default_model: "hf:owner/tiny" });
  await expect(local.open().complete(question, callOptions())).rejects.toMatchObject(waysToSupply("Qwen.*404"));
  local.hub.status = 403;
  await expect(models.complete(question, callOptions())).rejects.toMatchObject(waysToSupply("403.*HF_TOKEN"));

  Object.assign(local.hub, { status: 200, repositories: { "owner/tiny": tinyLlama().files } });
  const controller = new AbortController();
  const cancelled = models.complete(question, callOptions({ signal: controller.signal }));
  controller.abort("enough");
  await expect(cancelled).rejects.toBe("enough");
  await vi.waitUntil(() => existsSync(join(local.cache, "owner/tiny.gguf")), { timeout: 20_000 });
});

test("a file that is no model, and a model that cannot chat, say so", async () => {
  local.hub.repositories["owner/vectors"] = tinyBert().files;
  const page = { provider: "local", id: local.hub.source };
  const models = local.open({}, { models: { page, vectors: { provider: "local", id: "hf:owner/vectors" } } });
  const ask = (model) => models.complete({ ...question, model }, callOptions());
  await expect(ask("page")).rejects.toMatchObject(waysToSupply("cannot be loaded"));
  await expect(ask("vectors")).rejects.toMatchObject(waysToSupply("cannot chat"));
});

test("when llama.cpp dies only its call fails, the next starts it again, and closing interrupts it", async () => {
  local.hub.repositories["owner/tiny"] = tinyLlama().files;
  const models = local.open({ default_model: "hf:owner/tiny" });
  const started = vi.mocked(fork).mockClear().mock;
  const cut = models.complete(question, callOptions());
  (await vi.waitUntil(() => started.results[0]?.value, { timeout: 20_000, interval: 5 })).kill("SIGKILL");
  await expect(cut).rejects.toMatchObject({ code: "model_failed", message: expect.stringContaining("SIGKILL") });
  expect((await models.complete(question, callOptions())).text).toBe("Hello there.");

  const interrupted = expect(models.complete(question, callOptions())).rejects.toMatchObject({ code: "interrupted" });
  await models.close();
  await interrupted;
  expect(started.results.map(({ value }) => value.signalCode)).toEqual(["SIGKILL", "SIGKILL"]);
});
