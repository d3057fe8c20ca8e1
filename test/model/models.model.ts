import { Ajv } from "ajv";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findJsonObject } from "../../src/connectors/models/find-json.js";
import { textOf } from "../../src/connectors/models/message.js";
import { asMessage, type Models, toolCallsOf } from "../../src/connectors/models/model.js";
import { callOptions, modelsFrom, recordingSink } from "../models/fixture.js";
import { chatModelPath, embeddingModelPath, startLlamaServer } from "./real-models.js";

const contextSize = 1024;
const asking = (content: string, rest = {}) => ({
  messages: [{ role: "user" as const, content }],
  temperature: 0,
  ...rest,
});
const similarity = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);
const never = new AbortController().signal;

const servers: { close(): Promise<void> }[] = [];
const opened: Record<string, Models> = {};

beforeAll(async () => {
  const chat = await startLlamaServer({ contextSize });
  servers.push(chat);
  const embeddings = await startLlamaServer({ embeddings: true });
  servers.push(embeddings);
  opened.served = modelsFrom({ providers: { default: { base_url: chat.url } } });
  opened.servedVectors = modelsFrom({ providers: { default: { base_url: embeddings.url } } });
  opened.local = modelsFrom({
    models: {
      small: { provider: "local", id: chatModelPath, context_size: contextSize },
      vectors: { provider: "local", id: embeddingModelPath },
    },
  });
});

afterAll(() => Promise.all([...Object.values(opened), ...servers].map((open) => open.close())));

async function complete(where: string, request, options = {}) {
  const reply = await opened[where].complete(request, callOptions({ deadline: Date.now() + 300_000, ...options }));
  console.log(`${where}: ${textOf(request.messages.at(-1)).slice(-70)} -> ${JSON.stringify(reply)}`);
  return reply;
}

describe.each(["local", "served"])("the %s chat model", (where) => {
  test("answers, counts its tokens, and streams the same text", async () => {
    const request = asking("What is the capital of France?", { max_tokens: 40 });
    const reply = await complete(where, request);
    expect(reply).toMatchObject({ text: expect.stringContaining("Paris"), finish_reason: "stop" });
    expect(reply.input_tokens).toBeGreaterThan(7);
    expect(reply.output_tokens).toBeGreaterThan(1);
    const sink = recordingSink();
    expect(await complete(where, request, { sink })).toEqual(reply);
    expect(sink.text()).toBe(reply.text);
  });

  test("reads the history", async () => {
    const messages = [
      { role: "system", content: "Answer briefly." },
      { role: "user", content: "My cat is called Biscuit." },
      { role: "assistant", content: "That is a nice name." },
      { role: "user", content: "What is my cat called?" },
    ];
    expect((await complete(where, { messages, temperature: 0, max_tokens: 20 })).text).toContain("Biscuit");
  });

  test("stops at max_tokens and at a stop text", async () => {
    const counting = "Count from 1 to 20, separated by commas.";
    const cut = await complete(where, asking(counting, { max_tokens: 4 }));
    expect(cut).toMatchObject({ finish_reason: "length", output_tokens: 4 });
    const stopped = await complete(
      where,
      asking("What is the capital of France?", { stop: ["Paris"], max_tokens: 40 }),
    );
    expect(stopped).toMatchObject({ finish_reason: "stop", text: expect.not.stringContaining("Paris") });
  });

  test.each([
    ["a banana", "fruit"],
    ["a dog", "animal"],
  ])("picks a label for %s", async (thing, choice) => {
    const schema = { type: "object", properties: { choice: { enum: ["animal", "fruit"] } }, required: ["choice"] };
    const prompt = `Is ${thing} an animal or a fruit? Answer as JSON: {"choice": ...}`;
    expect(findJsonObject((await complete(where, asking(prompt, { schema }))).text)).toEqual({ choice });
  });

  test("is held to a schema with unions, lists, maps and optional fields", async () => {
    const schema = {
      type: "object",
      properties: {
        nickname: { type: "string", maxLength: 12 },
        name: { type: "string", minLength: 1, maxLength: 12 },
        age: { anyOf: [{ type: "integer" }, { const: "unknown" }] },
        likes: { type: "array", items: { enum: ["tea", 'a "quoted\\" é'] }, minItems: 1, maxItems: 2 },
        scores: { type: "object", additionalProperties: { type: ["number", "null"] } },
        anything: {},
      },
      required: ["name", "age", "likes"],
      additionalProperties: false,
    };
    const prompt = "Ada is 36 and likes tea. Give her name, age and likes as JSON.";
    const answer = JSON.parse((await complete(where, asking(prompt, { schema, max_tokens: 120 }))).text);
    expect(new Ajv({ strict: false }).validate(schema, answer)).toBe(true);
    expect(answer).toMatchObject({ name: "Ada", age: 36 });
  });

  test("drops an aborted call, and answers the next", async () => {
    const controller = new AbortController();
    const sink = { write: () => controller.abort("enough"), retract: () => false };
    const story = complete(where, asking("Write a long story."), { signal: controller.signal, sink });
    await expect(story).rejects.toBe("enough");
    expect((await complete(where, asking("What is the capital of France?", { max_tokens: 20 }))).text).toContain(
      "Paris",
    );
  });

  test.each([1500, 20_000])("refuses a prompt of %i words as context_too_long", async (words) => {
    await expect(complete(where, asking("one ".repeat(words)))).rejects.toMatchObject({ code: "context_too_long" });
  });
});

test("the local model answers to any name when it is the default", async () => {
  const models = modelsFrom({}, { default_model: chatModelPath });
  servers.push(models);
  const reply = await models.complete(asking("Hello", { model: "gpt-4o", max_tokens: 3 }), callOptions());
  expect(reply.model).toMatch(/^SmolLM2-[\w.]+-Instruct$/);
});

test("the local model calls a tool, and answers from its result", async () => {
  const parameters = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  const tools = [{ name: "temperature", description: "Gives the temperature in a city, in Celsius", parameters }];
  const request = asking("How warm is it in Lima?", { tools, max_tokens: 60 });
  const reply = await complete("local", { ...request, tool_choice: "required" });
  const [{ id, name, arguments: given }] = toolCallsOf(reply);
  expect([name, JSON.parse(given)]).toEqual(["temperature", { city: "Lima" }]);
  const result = { role: "tool", content: [{ type: "tool_result", id, name, text: "27" }] };
  const messages = [...request.messages, asMessage(reply), result];
  expect((await complete("local", { ...request, messages })).text).toContain("27");
});

test("the local model samples anew for each call, unless it is given a seed", async () => {
  const sample = async (seed?: number) =>
    (await complete("local", asking("Invent a name.", { temperature: 2, max_tokens: 10, seed }))).text;
  const [one, other, seeded, again] = await Promise.all([sample(), sample(), sample(5), sample(5)]);
  expect(one).not.toBe(other);
  expect(seeded).toBe(again);
});

describe("embeddings", () => {
  const texts = ["How do I get my money back?", "Refunds are paid within five days.", "Penguins live in Antarctica."];

  test("put related texts close, and are the same in the process as from the server", async () => {
    const [question, related, unrelated] = await opened.local.embedder("vectors").embed(texts, never);
    const [served] = await opened.servedVectors.embedder("any").embed(texts, never);
    console.log(
      "similarities",
      [related, unrelated, served].map((vector) => similarity(question, vector)),
    );
    expect(question).toHaveLength(384);
    expect(similarity(question, related)).toBeGreaterThan(similarity(question, unrelated) + 0.2);
    expect(similarity(question, served)).toBeCloseTo(1, 2);
  });

  test("count all of a text that is longer than the window, and exist for a blank one", async () => {
    const start = `${texts[1]} `.repeat(80);
    const all = [texts[2], start, start + `${texts[2]} `.repeat(160), " "];
    const [penguins, without, withThem, blank] = await opened.local.embedder("vectors").embed(all, never);
    expect(similarity(penguins, withThem)).toBeGreaterThan(similarity(penguins, without) + 0.2);
    expect(similarity(blank, blank)).toBeCloseTo(1);
  });
});
