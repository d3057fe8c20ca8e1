import { afterEach, describe, expect, test, vi } from "vitest";
import { errorReply } from "../support/model-server.js";
import { callOptions, question, recordingSink, useProvider } from "./fixture.js";

const provider = useProvider();
const bodies = () => provider.server.calls.map(({ body }) => body);
const formats = () => bodies().map((body) => body.response_format?.type);
const streamed = { stream: true, stream_options: { include_usage: true } };
const schema = { type: "object", properties: { choice: { enum: ["a", "b"] } }, required: ["choice"] };

afterEach(() => void vi.unstubAllEnvs());

test("only what the request sets is sent, and never n or tools", async () => {
  provider.server.always("Hi");
  const models = provider.open();
  const set = { temperature: 0, top_p: 0.5, max_tokens: 9, stop: ["."], seed: 0 };
  await models.complete(question, callOptions());
  await models.complete({ ...question, ...set }, callOptions({ sink: recordingSink() }));
  expect(bodies()).toEqual([
    { model: "small", ...question, ...streamed },
    { model: "small", ...question, ...set, ...streamed },
  ]);
});

test("system messages become one, which leads", async () => {
  provider.server.script("Hi");
  const messages = [{ role: "system", content: "A" }, ...question.messages, { role: "system", content: "B" }] as const;
  await provider.open().complete({ messages: [...messages] }, callOptions());
  expect(bodies()[0].messages).toEqual([{ role: "system", content: "A\n\nB" }, ...question.messages]);
});

test("the token field is the provider's setting", async () => {
  provider.server.script("Hi");
  const models = provider.open({ provider: { max_tokens_field: "max_completion_tokens" } });
  await models.complete({ ...question, max_tokens: 9 }, callOptions());
  expect(bodies()).toEqual([{ model: "small", ...question, max_completion_tokens: 9, ...streamed }]);
});

test("a call carries its provider's key and headers and the trace context, and nothing from the environment", async () => {
  vi.stubEnv("OPENAI_ORG_ID", "org-private");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-private: 1");
  provider.server.script("Hi");
  provider.server.embed(() => [1]);
  const keyed = provider.open({ provider: { api_key: "secret-key", headers: { "X-Team": "red" } } });
  await keyed.complete(question, callOptions({ traceparent: "00-a-b-01" }));
  await provider
    .open({ provider: { api_key: "" } })
    .embedder("vectors")
    .embed(["a"], callOptions().signal);
  const expected = { authorization: "Bearer secret-key", "x-team": "red", traceparent: "00-a-b-01" };
  expect(provider.server.calls[0].headers).toMatchObject(expected);
  expect(JSON.stringify(provider.server.embeddingCalls[0].headers)).not.toMatch(/private|authorization/);
});

describe("a parameter that the server names as unsupported", () => {
  test("is dropped or renamed without using up a try, and is not sent to that model again", async () => {
    const renamed =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.";
    provider.server.script(
      errorReply(400, { message: renamed, param: "max_tokens" }),
      errorReply(400, "Unsupported value: 'temperature' does not support 0.2 with this model."),
      errorReply(400, 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'),
    );
    provider.server.always("Hi");
    const models = provider.open({ limits: { provider_tries: 1 } });
    const request = { ...question, max_tokens: 9, temperature: 0.2, seed: 1 };
    for (const model of ["small", "small", "other"]) await models.complete({ ...request, model }, callOptions());
    const adapted = { model: "small", ...question, max_completion_tokens: 9, ...streamed };
    expect(bodies().slice(3)).toEqual([adapted, adapted, { model: "other", ...request, ...streamed }]);
  });

  test("may be stream_options", async () => {
    provider.server.script(errorReply(422, "Unrecognized request argument supplied: stream_options"), "Hi");
    const reply = await provider.open().complete(question, callOptions({ sink: recordingSink() }));
    expect(reply).toEqual({ text: "Hi", model: "small", finish_reason: "stop" });
  });

  test("is not one whose value is merely wrong", async () => {
    provider.server.script(errorReply(400, { message: "max_tokens is too large: at most 4096.", param: "max_tokens" }));
    const call = provider.open().complete({ ...question, max_tokens: 9999 }, callOptions());
    await expect(call).rejects.toMatchObject({ code: "model_failed", message: expect.stringContaining("too large") });
  });
});

describe("a schema", () => {
  test("is asked for strictly where it allows, and adds nothing to the messages", async () => {
    provider.server.script({ choice: "a" });
    await provider.open().complete({ ...question, schema }, callOptions());
    const closed = {
      ...schema,
      properties: { choice: { type: "string", enum: ["a", "b"] } },
      additionalProperties: false,
    };
    const response_format = { type: "json_schema", json_schema: { name: "answer", strict: true, schema: closed } };
    expect(bodies()).toEqual([{ model: "small", ...question, response_format, ...streamed }]);
  });

  test.each([
    ["an optional field", { type: "object", properties: { a: { type: "string" } } }],
    ["a free-form map", { type: "object" }],
    ["any value", {}],
    ["a list of anything", { type: "array" }],
    ["a keyword that strict mode lacks", { type: "string", not: { const: "a" } }],
  ])("with %s is sent as it is, not strictly", async (_, field) => {
    const loose = { type: "object", properties: { field }, required: ["field"] };
    provider.server.script("{}");
    await provider.open().complete({ ...question, schema: loose }, callOptions());
    expect(bodies()[0].response_format.json_schema).toEqual({ name: "answer", schema: loose });
  });

  test("steps down to json_object and then to nothing when refused, which is remembered", async () => {
    const refusal = errorReply(400, "This response_format type is unavailable now");
    provider.server.script(refusal, refusal, "{}", "{}");
    const models = provider.open();
    for (const _ of [1, 2]) await models.complete({ ...question, schema }, callOptions());
    expect(formats()).toEqual(["json_schema", "json_object", undefined, undefined]);
  });

  test("that is refused for its own shape costs later calls nothing", async () => {
    provider.server.script(errorReply(400, "Invalid schema for response_format: 'not' is not permitted."), "{}", "{}");
    const models = provider.open();
    for (const _ of [1, 2]) await models.complete({ ...question, schema }, callOptions());
    expect(formats()).toEqual(["json_schema", "json_object", "json_schema"]);
  });
});
