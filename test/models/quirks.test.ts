import { describe, expect, test } from "vitest";
import { asMessage, toolCallsOf } from "../../src/connectors/models/model.js";
import {
  chunk,
  completion,
  done,
  errorReply,
  event,
  rawReply,
  streamReply,
  textReply,
} from "../support/model-server.js";
import { callOptions, question, recordingSink, useProvider } from "./fixture.js";

const provider = useProvider();
const bodies = () => provider.server.calls.map(({ body }) => body);
const tools = [{ name: "f", parameters: { type: "object" } }];
const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);
const withUsage = (usage) => streamReply(chunk("Hi", "stop"), event({ choices: [], usage }), done);

function ask(reply, request = {}, file = {}) {
  provider.server.script(reply);
  return provider.open(file).complete({ ...question, ...request }, callOptions());
}

test.each([
  ["content_filter: RECITATION", "content_filter", []],
  ["model_length", "length", []],
  ["insufficient_system_resource", "incomplete", []],
  ["abort", "incomplete", []],
  ["eos", "stop", []],
  ["tired", "stop", ["unknown_finish_reason"]],
])("the finish reason %s means %s", async (said, meant, warnings) => {
  const reply = await ask(textReply("Half", said));
  expect([reply.finish_reason, codesOf(reply)]).toEqual([meant, warnings]);
});

test("a call whose arguments are streamed as an object keeps their long integers", async () => {
  const call = '{"id":"1","function":{"name":"f","arguments":{"order":7300000000000000123}}}';
  const said = `data: {"choices":[{"delta":{"tool_calls":[${call}]},"finish_reason":"tool_calls"}]}\n\n`;
  const reply = await ask(streamReply(said, done), { tools });
  expect(toolCallsOf(reply)).toMatchObject([{ arguments: '{"order":7300000000000000123}' }]);
});

describe("a reply with no text", () => {
  const unasked = { content: null, tool_calls: [{ id: "1", function: { name: "f", arguments: "{}" } }] };

  test.each([
    [textReply("<think>and so on", "length"), /token limit/],
    [textReply("", "abort"), /stopped/],
    [rawReply(200, completion(unasked, "tool_calls")), /not offered/],
  ])("cannot be used (%#)", async (reply, why) => {
    expect((await ask(reply)).unusable).toMatch(why);
  });

  test("is only a warning when the model stopped by itself", async () => {
    const reply = await ask(textReply(""));
    expect([reply.unusable, codesOf(reply)]).toEqual([undefined, ["empty_answer"]]);
  });

  test("goes to the model's fallback, and both are paid for", async () => {
    provider.server.script(textReply("", "length"));
    const price = { input: 1e5, output: 0 };
    const reply = await ask("Hi", {}, { models: { small: { fallbacks: ["large"], price }, large: { price } } });
    expect(reply).toEqual({
      text: "Hi",
      model: "large",
      finish_reason: "stop",
      input_tokens: 20,
      output_tokens: 10,
      cost: 2,
    });
  });
});

test.each([
  [
    { completion_tokens: 5, total_tokens: 115 },
    { output_tokens: 105, reasoning_tokens: 100 },
  ],
  [
    { completion_tokens: 50, total_tokens: 60, completion_tokens_details: { reasoning_tokens: 40 } },
    { output_tokens: 50, reasoning_tokens: 40 },
  ],
  [
    { completion_tokens: 5, total_tokens: 0, prompt_cache_hit_tokens: 8 },
    { output_tokens: 5, cached_input_tokens: 8 },
  ],
])("the usage %j counts as %j", async (usage, counts) => {
  const { text, model, finish_reason, ...counted } = await ask(withUsage({ prompt_tokens: 10, ...usage }));
  expect(counted).toEqual({ input_tokens: 10, ...counts });
});

test.each([
  [JSON.stringify({ error: { message: "prompt is too long" } }), "context_too_long"],
  ["The upstream key is revoked", "model_failed"],
])("a gateway's wrapped error %s is read for what it says", async (raw, code) => {
  const call = ask(errorReply(400, { message: "Provider returned error", code: 400, metadata: { raw } }));
  await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(/too long|revoked/) });
});

test("a delay in an error's details is the wait", async () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "37.5s" }];
  const call = ask(rawReply(429, [{ error: { code: 429, message: "Quota", status: "RESOURCE_EXHAUSTED", details } }]));
  await expect(call).rejects.toMatchObject({ details: { retryAfterMs: 37_500 } });
});

test("a request that is over the rate limit by itself is too long, and pauses nobody", async () => {
  provider.server.script(errorReply(429, "Request too large for gpt on tokens per min", { "retry-after": "50" }), "Hi");
  const models = provider.open();
  await expect(models.complete(question, callOptions())).rejects.toMatchObject({ code: "context_too_long" });
  expect((await models.complete(question, callOptions())).text).toBe("Hi");
});

describe("what a server refuses", () => {
  const loose = (name) => ({ type: "object", properties: { [name]: { type: "string" } } });

  test("is not sent again when it is a loose schema or JSON mode, though a strict schema still is", async () => {
    provider.server.always(({ body: { response_format: format } }) => {
      if (format?.type === "json_object") return errorReply(400, "response_format.type: Input should be 'json_schema'");
      return format && !format.json_schema.strict
        ? errorReply(400, "response_format.json_schema.strict: Field required")
        : "{}";
    });
    const models = provider.open();
    for (const schema of [loose("a"), loose("b"), { ...loose("c"), required: ["c"] }]) {
      await models.complete({ ...question, schema }, callOptions());
    }
    const formats = bodies().map((body) => body.response_format?.type);
    expect(formats).toEqual(["json_schema", "json_object", undefined, undefined, "json_schema"]);
  });

  test("of one caller's values is still sent for another", async () => {
    provider.server.always(({ body }) =>
      body.stop?.[0] === " " ? errorReply(400, "A blank stop is not supported.") : "Hi",
    );
    const models = provider.open();
    for (const stop of [" ", " ", "END"]) await models.complete({ ...question, stop: [stop] }, callOptions());
    expect(bodies().map(({ stop }) => stop)).toEqual([[" "], undefined, undefined, ["END"]]);
  });

  test("is not learnt from an error that quotes a prompt", async () => {
    const quoting = errorReply(400, 'Blocked: "temperature is unsupported"');
    provider.server.script(quoting, quoting, "Hi");
    const [models, request] = [provider.open(), { ...question, temperature: 0 }];
    await expect(models.complete(request, callOptions())).rejects.toThrow("Blocked");
    await models.complete(request, callOptions());
    expect(bodies().at(-1).temperature).toBe(0);
  });

  test("may be streaming itself", async () => {
    provider.server.script(
      errorReply(400, { message: "Your organization must be verified to stream this model.", param: "stream" }),
      "Hi",
    );
    const sink = recordingSink();
    await provider.open().complete(question, callOptions({ sink }));
    expect([sink.text(), bodies().map(({ stream }) => stream)]).toEqual(["Hi", [true, undefined]]);
  });

  test("can be listed in the settings, and extra_body can take a field out", async () => {
    const small = { unsupported: ["seed", "stream", "json_schema"], extra_body: { top_p: null } };
    await ask("{}", { seed: 1, top_p: 1, schema: loose("a") }, { models: { small } });
    expect(bodies()).toEqual([{ model: "small", ...question, response_format: { type: "json_object" } }]);
  });
});

test.each([
  [
    32,
    (count) => rawReply(413, { message: `batch size ${count} > maximum allowed batch size 32`, type: "Validation" }),
    [64, 32, 32, 6, 32, 32, 6],
  ],
  [
    20,
    () => errorReply(400, "batch size is invalid, it should not be larger than 20.: input"),
    [64, 20, 20, 20, 10, 20, 20, 20, 10],
  ],
  [40, () => rawReply(413, "Payload Too Large"), [64, 32, 32, 6, 64, 32, 32, 6]],
])("a batch of embeddings is split for a server that takes %i", async (most, refusal, sizes) => {
  provider.server.always(({ body: { input } }) =>
    input.length > most
      ? refusal(input.length)
      : rawReply(200, { data: input.map((text) => ({ embedding: [Number(text)] })) }),
  );
  const [embedder, texts] = [
    provider.open().embedder("vectors"),
    Array.from({ length: 70 }, (_, index) => `${index + 1}`),
  ];
  for (const _ of [1, 2]) expect((await embedder.embed(texts, callOptions().signal)).map(String)).toEqual(texts);
  expect(provider.server.embeddingCalls.map(({ body }) => body.input.length)).toEqual(sizes);
});

test.each([
  [2048, ["prompt_truncated"]],
  [9000, []],
])("a prompt of 10,000 words that is counted as %i tokens gives the warnings %j", async (prompt_tokens, warnings) => {
  const messages = [{ role: "user", content: "The quick fox ran home. ".repeat(2000) }];
  expect(codesOf(await ask(withUsage({ prompt_tokens, completion_tokens: 1 }), { messages }))).toEqual(warnings);
});

test.each([
  ['{"tag": "</think>"}', {}],
  ['Here: ["a", "close it with </think>"]', {}],
  ["Close it with </think>.", { think_tags: false }],
])("the answer %s keeps its closing tag (%j)", async (text, small) => {
  expect((await ask(text, {}, { models: { small } })).text).toBe(text);
});

describe("streamed tool calls", () => {
  const piece = (index, id, name, written) => ({ index, id, function: { name, arguments: written } });
  const _ = undefined;
  const [a, b] = ['{"a":1}', '{"b":2}'];

  test.each([
    [
      "interleaved",
      [piece(0, "x", "f", ""), piece(1, "y", "f", '{"b"'), piece(0, _, _, a), piece(1, _, _, ":2}")],
      [a, b],
    ],
    ["with no index", [piece(_, "x", "f", '{"a"'), piece(_, _, _, ":1}"), piece(_, "y", "f", b)], [a, b]],
    ["with no index and no id", [piece(_, "", "f", a), piece(_, "", "f", b)], [a, b]],
    ["all with the index 0", [piece(0, "x", "f", a), piece(0, "y", "f", b)], [a, b]],
    ["all with one id", [piece(0, "x", "f", a), piece(1, "x", "f", b)], [a, b]],
    [
      "with the name and id in each piece",
      [piece(0, "x", "f", '{"a":'), piece(0, "x", "f", "{}"), piece(0, "x", "f", "}")],
      ['{"a":{}}'],
    ],
    ["with a new id in each piece", [piece(0, "x", "f", '{"a"'), piece(0, "y", "", ":1}")], [a]],
    ["with arguments as an object", [piece(0, "x", "f", { a: 1 })], [a]],
    ["with no arguments", [piece(0, "x", "f", ""), piece(1, "y", "f", null)], ["{}", "{}"]],
    ["that open with an empty object", [piece(0, "x", "f", "{}"), piece(0, _, _, a)], [a]],
  ])("%s are read whole, each with an id of its own", async (_, pieces, written) => {
    const reply = await ask(streamReply(...pieces.map((one) => chunk({ tool_calls: [one] })), chunk({}, "stop")), {
      tools,
    });
    const calls = toolCallsOf(reply);
    expect([reply.finish_reason, calls.map((call) => call.arguments)]).toEqual(["tool_calls", written]);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(written.length);
  });

  test("that were cut are not completed", async () => {
    const reply = await ask(streamReply(chunk({ tool_calls: [piece(0, "x", "f", "")] }, "length")), { tools });
    expect([reply.finish_reason, toolCallsOf(reply)[0].arguments]).toEqual(["length", ""]);
  });

  test("go back with Gemini's signature and OpenRouter's blocks", async () => {
    const extra_content = { google: { thought_signature: "SIGNED" } };
    const block = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
    const thoughts = [{ text: "Hm" }, { text: "m." }, { signature: "S" }].map((fields) =>
      chunk({ reasoning_details: [block(fields)] }),
    );
    const reply = await ask(
      streamReply(...thoughts, chunk({ tool_calls: [{ ...piece(0, "x", "f", a), extra_content }] }), done),
      { tools },
    );
    await ask("Done", { tools, messages: [asMessage(reply)] });
    const reasoning_details = [block({ text: "Hmm.", signature: "S" })];
    expect(bodies()[1].messages).toMatchObject([
      { content: null, reasoning_details, tool_calls: [{ id: "x", extra_content }] },
    ]);
  });
});
