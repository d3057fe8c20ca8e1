import { describe, expect, test } from "vitest";
import { chunk, errorReply, rawReply, streamReply } from "../support/model-server.js";
import { callOptions, modelsFrom, question, recordingSink, useProvider } from "./fixture.js";

const provider = useProvider();
const sentModels = () => provider.server.calls.map(({ body }) => body.model);
const unnamed = { default_model: undefined };

test("until models are listed, any name goes to the default provider as it is, a file's too", async () => {
  provider.server.always("Hi");
  const models = provider.open();
  for (const model of [undefined, "constructor", "/a/b.gguf"])
    await models.complete({ ...question, model }, callOptions());
  expect(sentModels()).toEqual(["small", "constructor", "/a/b.gguf"]);
  expect([models.names, models.logged]).toEqual([undefined, []]);
});

test("a listed model goes to its provider by its id, is priced, and the first is the default", async () => {
  provider.server.script("Hi", streamReply(chunk("Hi", "stop")));
  const fast = { provider: "other", id: "llama", price: { input: 2, output: 8 } };
  const models = provider.open(
    { providers: { other: { base_url: `${provider.server.url}/` } }, models: { fast } },
    unnamed,
  );
  expect(await models.complete(question, callOptions())).toMatchObject({ model: "fast", cost: 0.00006 });
  expect(await models.complete(question, callOptions({ sink: recordingSink() }))).not.toHaveProperty("cost");
  await expect(models.complete({ ...question, model: "fost" }, callOptions())).rejects.toThrow('Did you mean "fast"?');
  expect([models.names, sentModels()]).toEqual([["fast"], ["llama", "llama"]]);
});

describe("with no model named anywhere", () => {
  test("a server's only model is used", async () => {
    provider.server.script("Hi");
    expect((await provider.open({}, unnamed).complete(question, callOptions())).model).toBe("scripted");
  });

  test("a server with several is an error that names the setting and the models", async () => {
    provider.server.list("one", "two");
    await expect(provider.open({}, unnamed).complete(question, callOptions())).rejects.toThrow(
      /one, two.*CHAINYARD_MODEL/,
    );
  });

  test("so is a server that lists none", async () => {
    const models = provider.open({ provider: { base_url: `${provider.server.url}/elsewhere` } }, unnamed);
    await expect(models.complete(question, callOptions())).rejects.toThrow(/CHAINYARD_MODEL.*404/);
  });
});

describe("fallbacks", () => {
  const models = { small: { fallbacks: ["medium", "large"] }, medium: { fallbacks: ["small"] }, large: {} };
  const ask = (options = {}) => provider.open({ models }).complete(question, callOptions(options));

  test("are tried in turn, with no long wait for a busy model", async () => {
    provider.server.script(
      errorReply(429, "Busy", { "retry-after": "15" }),
      errorReply(400, "prompt is too long"),
      "Hi",
    );
    expect(await ask()).toMatchObject({ text: "Hi", model: "large" });
    expect(sentModels()).toEqual(["small", "medium", "large"]);
  });

  test("that all fail give every reason", async () => {
    provider.server.script(errorReply(401, "First"), errorReply(401, "Second"), errorReply(401, "Third"));
    await expect(ask()).rejects.toThrow(/First.*Second.*Third/);
  });

  test("replace text that can be retracted", async () => {
    provider.server.script(streamReply(chunk("Half")), "Whole");
    const sink = recordingSink({ retractable: true });
    expect([(await ask({ sink })).text, sink.text()]).toEqual(["Whole", "Whole"]);
  });

  test("are not tried after text has reached the caller, nor after an abort", async () => {
    const controller = new AbortController();
    provider.server.script(streamReply(chunk("Half")), () => controller.abort("enough"));
    await expect(ask({ sink: recordingSink() })).rejects.toMatchObject({ code: "model_failed" });
    await expect(ask({ signal: controller.signal })).rejects.toBe("enough");
    expect(sentModels()).toEqual(["small", "small"]);
  });
});

describe("with no provider", () => {
  test("the start-up says that a local model is the default", () => {
    expect(modelsFrom({}).logged).toEqual([expect.stringMatching(/local hf:.*\.gguf/)]);
    const configured = modelsFrom({}, { production: true, default_model: "/models/mine.gguf" });
    expect(configured.logged).toEqual([expect.stringContaining("local /models/mine.gguf")]);
  });

  test("production has no model, not even a file that a spec names, and the error says how to supply one", async () => {
    const models = modelsFrom({}, { production: true });
    const error = { code: "model_unavailable", message: expect.stringMatching(/^No .*OPENAI_BASE_URL.*\.gguf/) };
    await expect(models.complete({ ...question, model: "/a.gguf" }, callOptions())).rejects.toMatchObject(error);
    await expect(models.embedder("/a.gguf").embed(["a"], callOptions().signal)).rejects.toMatchObject(error);
  });
});

describe("embeddings", () => {
  const embed = (...texts: string[]) =>
    provider
      .open({ provider: { embedding_batch_size: 2 } })
      .embedder("vectors")
      .embed(texts, callOptions().signal);
  const vectors = (...all) => rawReply(200, { data: all.map((embedding, index) => ({ index, embedding })).reverse() });

  test("are asked for as floats in the provider's batches, tried again, and come in the texts' order", async () => {
    provider.server.script(vectors([1, 0], [2, 0]), errorReply(429), vectors([3, 0]));
    expect(await embed("a", "b", "c")).toEqual([1, 2, 3].map((first) => Float32Array.of(first, 0)));
    const bodies = [["a", "b"], ["c"], ["c"]].map((input) => ({ model: "vectors", input, encoding_format: "float" }));
    expect(provider.server.embeddingCalls.map(({ body }) => body)).toEqual(bodies);
  });

  test.each([
    [vectors([1]), /1 vectors for 2 texts/],
    [vectors([1], [1, 2]), /of 1 and of 2 numbers/],
    [vectors([1], [0]), /zeros/],
    [vectors([1], "AACAPw=="), /not a list of numbers/],
    [rawReply(200, { error: "No such model" }), /No such model/],
  ])("that are wrong are refused (%#)", async (reply, message) => {
    provider.server.script(reply);
    await expect(embed("a", "b")).rejects.toMatchObject({
      code: "model_failed",
      message: expect.stringMatching(message),
    });
  });
});
