import { createOpenAI } from "@ai-sdk/openai";
import { ChatOpenAI } from "@langchain/openai";
import { generateObject, generateText, streamText } from "ai";
import OpenAI from "openai";
import { zodResponseFormat, zodTextFormat } from "openai/helpers/zod";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { gives, ok } from "../support/client.js";
import { chunk, completion, rawReply, streamReply, textReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const connection = () => ({ baseURL: `${service.running.url}/v1`, apiKey: "none", maxRetries: 0 });
const sdk = () => new OpenAI(connection());
const provider = (name) => createOpenAI(connection())(name);
const messages = [{ role: "user", content: "Hi" }];
const seen = () => service.model.calls.at(-1).body.messages;

describe("a response", () => {
  it("is a run, with its instructions and its history", async () => {
    const model = await service.define({ type: "llm" });
    service.model.script("Hello.", "Bye.");
    const first = await sdk().responses.create({ model, input: "Hi", user: "ann" });
    expect(first).toMatchObject({ status: "completed", output_text: "Hello.", usage: { total_tokens: 15 } });
    expect((await service.get(`/v1/runs/${first.id.replace("resp_", "")}`)).user).toBe("ann");
    const last = { role: "user", content: [{ type: "input_text", text: "Go" }] };
    await sdk().responses.create({ model, instructions: "Be brief.", input: [...messages, ...first.output, last] });
    expect(seen().map(({ content }) => content)).toEqual(["Be brief.", "Hi", "Hello.", "Go"]);
  });

  it("streams to the SDK's helper, and says that an answer was cut", async () => {
    service.model.script(textReply("Once upon", "length"));
    const stream = sdk().responses.stream({ model: await service.define({ type: "llm" }), input: "Hi" });
    const events = [];
    for await (const event of stream) events.push(event);
    expect(events.map(({ delta }) => delta).join("")).toBe("Once upon");
    expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
    expect(events.at(-1)).toMatchObject({
      type: "response.incomplete",
      response: { incomplete_details: { reason: "max_output_tokens" } },
    });
  });

  it("that fails midway is an error in both SDKs", async () => {
    const model = await service.define({ type: "llm" });
    service.model.script(streamReply(chunk("Half")), streamReply(chunk("Half")));
    await expect(sdk().responses.stream({ model, input: "Hi" }).done()).rejects.toMatchObject({ code: "model_failed" });
    const errors = [];
    const result = streamText({ model: provider(model), prompt: "Hi", onError: (error) => void errors.push(error) });
    await result.consumeStream();
    expect([errors.length > 0, await result.finishReason]).toEqual([true, "error"]);
  });

  it("goes on in the AI SDK, which names an earlier answer by its id, but not for another user", async () => {
    const model = provider(await service.define({ type: "llm" }));
    service.model.script("Hello.", "Bye.");
    const { response } = await generateText({ model, messages });
    const next = { model, messages: [...messages, ...response.messages, ...messages], maxRetries: 0 };
    expect(await streamText(next).text).toBe("Bye.");
    expect(seen().map(({ content }) => content)).toEqual(["Hi", "Hello.", "Hi"]);
    await expect(generateText({ ...next, providerOptions: { openai: { user: "eve" } } })).rejects.toThrow(
      /no stored answer/,
    );
  });

  it.each([
    ["previous_response_id", { input: "Hi", previous_response_id: "resp_1" }],
    ["input", {}],
    ["input", { input: [] }],
    ["input[0]", { input: [{ type: "computer_call" }] }],
    ["input[0].content", { input: [{ role: "user" }] }],
    [
      "input[0].content[0]",
      { input: [{ role: "user", content: [{ type: "input_image", image_url: "https://example.com/a.png" }] }] },
    ],
  ])("is refused at %s", async (param, body) => {
    await expect(sdk().responses.create({ model: "any", ...body })).rejects.toMatchObject({ status: 400, param });
  });
});

it.each(["/v1/responses/resp_1", "/v1/chat/completions", "/v1/models/meta/llama", "/v1/models/%zz"])(
  "an error at %s has OpenAI's shape",
  async (path) => {
    expect((await service.send("GET", path)).body).toMatchObject({ error: { type: "invalid_request_error" } });
  },
);

describe("a JSON format", () => {
  const schema = z.object({ name: z.string(), age: z.number() });
  const response_format = zodResponseFormat(schema, "person");
  const chat = (model) => new ChatOpenAI({ model, apiKey: "none", configuration: connection() });

  it.each(
    Object.entries({
      "completions.parse": async (model) =>
        (await sdk().chat.completions.parse({ model, messages, response_format })).choices[0].message.parsed,
      "completions.stream": async (model) =>
        (await sdk().chat.completions.stream({ model, messages, response_format }).finalMessage()).parsed,
      "responses.parse": async (model) =>
        (await sdk().responses.parse({ model, input: "Hi", text: { format: zodTextFormat(schema, "person") } }))
          .output_parsed,
      generateObject: async (model) => (await generateObject({ model: provider(model), schema, prompt: "Hi" })).object,
      withStructuredOutput: (model) => chat(model).withStructuredOutput(schema).invoke("Hi"),
    }),
  )("gives %s all the outputs", async (_, ask) => {
    service.model.script({ name: "Ada", age: 36 });
    expect(await ask(await service.define({ type: "llm", signature: "input -> name, age: int" }))).toEqual({
      name: "Ada",
      age: 36,
    });
  });

  it.each([
    ["Hello", { type: "json_object" }, '{"output":"Hello"}'],
    ['{"a": 1}', { type: "json_object" }, '{"a": 1}'],
    ['{"a": 1}', zodResponseFormat(z.object({ output: z.string() }), "all"), '{"output":"{\\"a\\": 1}"}'],
    ["Hello", { type: "text" }, "Hello"],
  ])("of the plain answer %s, as %j, is %s", async (answer, response_format, expected) => {
    service.model.script(answer);
    const model = await service.define({ type: "llm" });
    expect((await sdk().chat.completions.create({ model, messages, response_format })).choices[0].message.content).toBe(
      expected,
    );
  });
});

it("both endpoints give references, blocking and streaming", async () => {
  const references = [{ knowledge: "handbook", document: "rules", content: "Be kind.", score: 0.5 }];
  const model = await service.define(gives({ output: "Kindly.", references }));
  const chunks = [];
  for await (const each of await sdk().chat.completions.create({ model, messages, stream: true })) chunks.push(each);
  const replies = [
    chunks.at(-1),
    await sdk().chat.completions.create({ model, messages }),
    await sdk().responses.create({ model, input: "Hi" }),
    await sdk().responses.stream({ model, input: "Hi" }).finalResponse(),
  ];
  for (const reply of replies) expect(reply.references).toEqual(references);
});

it("both endpoints count cached and reasoning tokens", async () => {
  const model = await service.define({ type: "llm" });
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 20,
    total_tokens: 120,
    prompt_tokens_details: { cached_tokens: 90 },
    completion_tokens_details: { reasoning_tokens: 15 },
  };
  service.model.always(rawReply(200, { ...completion("Hello."), usage }));
  expect((await sdk().chat.completions.create({ model, messages })).usage).toEqual(usage);
  expect((await generateText({ model: provider(model), prompt: "Hi" })).usage).toMatchObject({
    cachedInputTokens: 90,
    reasoningTokens: 15,
  });
});

describe("files", () => {
  const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  it.each(["chat", "responses"])("reach the model through %s, in this turn and from earlier ones", async (endpoint) => {
    const model = createOpenAI(connection())[endpoint](await service.define({ type: "llm" }));
    service.model.script("Red.");
    const shown = {
      role: "user",
      content: [
        { type: "text", text: "See" },
        { type: "image", image: pixel },
      ],
    };
    await generateText({ model, messages: [shown, { role: "assistant", content: "Seen." }, shown] });
    expect(JSON.stringify(seen()).split(`data:image/png;base64,${pixel}`)).toHaveLength(3);
  });

  it("may be uploads, or come with their content", async () => {
    const model = await service.define({ type: "llm" });
    const { id } = ok(
      await service.send("POST", "/v1/files?name=a.txt", "UPLOADED", { headers: { "content-type": "text/plain" } }),
    );
    const inline = { filename: "b.txt", file_data: `data:text/plain;base64,${btoa("INLINE")}` };
    service.model.always("Read.");
    await sdk().chat.completions.create({
      model,
      messages: [
        {
          role: "user",
          content: [
            { type: "file", file: { file_id: id } },
            { type: "file", file: inline },
          ],
        },
      ],
    });
    await sdk().responses.create({
      model,
      input: [
        {
          role: "user",
          content: [
            { type: "input_file", file_id: id },
            { type: "input_file", ...inline },
          ],
        },
      ],
    });
    for (const { body } of service.model.calls) expect(JSON.stringify(body.messages)).toMatch(/UPLOADED.*INLINE/);
  });
});
