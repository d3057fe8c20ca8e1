import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { callOptions, modelsFrom, question, recordingSink } from "../models/fixture.js";
import { startModelHub } from "../support/model-hub.js";
import { chatModelPath, embeddingModelPath } from "./real-models.js";

const waysToSupply = (reason: string) => ({
  code: "model_unavailable",
  message: expect.stringMatching(new RegExp(`${reason}.*OPENAI_BASE_URL.*hf:owner/repo/file.gguf`)),
});

let cache: string;
let hub: Awaited<ReturnType<typeof startModelHub>>;

function open(settings = {}) {
  const models = modelsFrom({}, { model_cache: cache, default_embedding_model: hub.source, ...settings });
  onTestFinished(() => models.close());
  const embed = (signal = new AbortController().signal) => models.embedder(hub.source).embed(["Hello"], signal);
  return Object.assign(models, { embed });
}

beforeEach(async () => {
  cache = mkdtempSync(join(tmpdir(), "chainyard-models-"));
  hub = await startModelHub(readFileSync(embeddingModelPath));
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("no_proxy", "127.0.0.1");
});

afterEach(() => {
  hub.close();
  vi.unstubAllEnvs();
  rmSync(cache, { recursive: true });
});

test("a download outlives the run that started it", async () => {
  const models = open();
  const controller = new AbortController();
  const cancelled = models.embed(controller.signal);
  controller.abort("enough");
  await expect(cancelled).rejects.toBe("enough");
  await vi.waitUntil(() => existsSync(join(cache, "owner/repo/model.gguf")), { timeout: 120_000 });
  expect((await models.embed())[0]).toHaveLength(384);
  expect(hub.starts).toEqual([0]);
});

test("a model that cannot be had is an error that names the ways to supply one, and the next run tries again", async () => {
  const models = open();
  await expect(models.complete(question, callOptions())).rejects.toMatchObject(waysToSupply("404"));
  hub.status = 403;
  await expect(models.embed()).rejects.toMatchObject(waysToSupply("403"));
  hub.status = 200;
  expect((await models.embed())[0]).toHaveLength(384);
});

test("so is a file that is no model", async () => {
  const default_model = join(cache, "mine.gguf");
  writeFileSync(default_model, "<html>Sign in</html>");
  const call = open({ default_model }).complete(question, callOptions());
  await expect(call).rejects.toMatchObject(waysToSupply("cannot be loaded"));
});

test("with no provider the local model answers to any name, and closing interrupts it", async () => {
  const models = open({ default_model: chatModelPath });
  const reply = await models.complete({ ...question, model: "gpt-4o", max_tokens: 3 }, callOptions());
  expect(reply.model).toMatch(/^SmolLM2-\w+-Instruct$/);
  const sink = recordingSink();
  const story = models.complete(
    { messages: [{ role: "user", content: "Write a long story." }] },
    callOptions({ sink }),
  );
  const interrupted = expect(story).rejects.toMatchObject({ code: "interrupted" });
  await vi.waitUntil(() => sink.writes.length > 0, { timeout: 120_000 });
  await models.close();
  await interrupted;
});
