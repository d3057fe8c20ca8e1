import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { appendOnly } from "../../routes/answers.js";
import { allEvents, gives, ok, until } from "../support/client.js";
import {
  chunk,
  completion,
  errorReply,
  event,
  hang,
  openStream,
  rawReply,
  streamReply,
  usage,
} from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({
  env: { CHAINYARD_API_KEY: "the-key-of-these-tests" },
  headers: { authorization: "Bearer the-key-of-these-tests" },
}));
const sdk = (more = {}) =>
  new OpenAI({ baseURL: `${service.running.url}/v1`, apiKey: "the-key-of-these-tests", ...more });
const [user, assistant, system] = ["user", "assistant", "system"].map((role) => (content) => ({ role, content }));
const ask = (model, messages, more = {}, options = {}) =>
  sdk().chat.completions.create({ model, messages, ...more }, options);
const seen = () => service.model.calls.at(-1).body.messages;
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe("models", () => {
  it("are the chains, by any ref", async () => {
    const name = await service.define({ type: "llm", description: "Talks" });
    const listed = await sdk().models.list();
    expect(listed.data).toContainEqual({
      id: name,
      object: "model",
      created: expect.any(Number),
      owned_by: "default",
      description: "Talks",
    });
    expect((await sdk().models.retrieve(`${name}@1`)).id).toBe(`${name}@1`);
    expect((await sdk({ defaultHeaders: { namespace: "other" } }).models.list()).data).toEqual([]);
  });

  it.each(["nobody", "meta/llama:8b", "x@99999999999"])("do not include %s", async (model) => {
    for (const error of [await failureOf(sdk().models.retrieve(model)), await failureOf(ask(model, [user("Hi")]))]) {
      expect(error).toBeInstanceOf(OpenAI.NotFoundError);
      expect(error.error).toEqual({
        message: expect.stringContaining(model),
        type: "invalid_request_error",
        param: null,
        code: "not_found",
      });
    }
  });

  it("need the key", async () => {
    expect(await failureOf(sdk({ apiKey: "wrong" }).models.list())).toMatchObject({
      status: 401,
      type: "authentication_error",
    });
  });
});

describe("a completion", () => {
  it("is a run, with its user and metadata, and ignores what it has no use for", async () => {
    const model = await service.define({ type: "llm", temperature: 0 });
    service.model.script("Paris");
    const more = { user: "ann", metadata: { team: "red" }, temperature: 2, n: 1, stop: null, tools: [], store: true };
    const { data, response } = await ask(model, [user("Capital?")], more).withResponse();
    const id = response.headers.get("x-run-id");
    expect(data).toMatchObject({
      id: `chatcmpl-${id}`,
      model,
      choices: [{ index: 0, message: assistant("Paris"), finish_reason: "stop" }],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    });
    expect(await service.get(`/v1/runs/${id}`)).toMatchObject({ user: "ann", metadata: { team: "red" } });
    expect(service.model.calls[0].body.temperature).toBe(0);
  });

  it("takes the chain's other inputs and vars, and counts no tokens where no model is called", async () => {
    const model = await service.define(gives({ output: "{{vars.name}}: {{topic}} in {{tone}}" }));
    const reply = await ask(model, [user("tea")], { inputs: { tone: "verse" }, vars: { name: "Ann" } });
    expect([reply.choices[0].message.content, reply.usage.total_tokens]).toEqual(["Ann: tea in verse", 0]);
  });

  it("says that an answer was cut, and gives no usage that the provider did not", async () => {
    service.model.script(rawReply(200, { ...completion("Once upon", "length"), usage: undefined }));
    const reply = await ask(await service.define({ type: "llm" }), [user("A story")]);
    expect([reply.choices[0].finish_reason, reply.usage]).toEqual(["length", undefined]);
  });

  it("is paid for once under an Idempotency-Key, however the repeat takes it", async () => {
    const model = await service.define({ type: "llm" });
    const options = { headers: { "idempotency-key": "once" } };
    service.model.script("Only once");
    const first = await ask(model, [user("Hi")], {}, options);
    const again = await sdk()
      .chat.completions.stream({ model, messages: [user("Hi")] }, options)
      .finalChatCompletion();
    expect([again.id, again.choices[0].message.content]).toEqual([first.id, "Only once"]);
    const other = await failureOf(ask(model, [user("Bye")], {}, { ...options, maxRetries: 0 }));
    expect(other.code).toBe("idempotency_conflict");
  });

  it("is not sent again by the SDK once it has made an unsafe call", async () => {
    const pay = { type: "http", method: "POST", url: `${service.api.url}/pay` };
    const model = await service.define({ type: "pipeline", steps: [pay, { type: "llm", name: "thank" }] });
    service.model.script(errorReply(400, "No."));
    const error = await failureOf(ask(model, [user("Pay")]));
    expect(error).toMatchObject({ status: 502, code: "model_failed", type: "server_error" });
    expect(error.message).toContain(`step /thank of run ${error.headers.get("x-run-id")}`);
    expect(service.api.requests).toHaveLength(1);
  });

  it("that starts to wait is an error which names the run, and is not sent again", async () => {
    const model = await service.define({ type: "approval", message: "May I?" });
    const error = await failureOf(ask(model, [user("Go")]));
    const { data } = await service.get(`/v1/runs?chain=${model}`);
    expect(data.map(({ status }) => status)).toEqual(["waiting"]);
    expect([error.status, error.message]).toEqual([409, expect.stringContaining(`/v1/runs/${data[0].id}/resume`)]);
    const streamed = await failureOf(
      sdk()
        .chat.completions.stream({ model, messages: [user("Go")] })
        .done(),
    );
    expect(streamed.message).toContain("waits for an approval");
    ok(await service.send("POST", `/v1/runs/${data[0].id}/resume`, { approved: true }));
  });
});

describe("messages", () => {
  const call = { id: "c1", type: "function", function: { name: "weather", arguments: '{"in":"Oslo"}' } };
  const parts = (...texts) => texts.map((text) => ({ type: "text", text }));

  it.each([
    [
      "are the history, within the chain's window",
      [user("q1"), assistant("a1"), user("q2"), assistant("a2"), user("q3"), assistant("a3"), user("q4")],
      [system("Own."), user("q2"), assistant("a2"), user("q3"), assistant("a3"), user("q4")],
    ],
    [
      "add their system and developer text to the chain's",
      [system("One."), user(parts("a", "b")), { role: "developer", content: parts("Two.") }],
      [system("Own.\n\nOne.\n\nTwo."), user("a\nb")],
    ],
    [
      "of one role in a row are one turn",
      [
        assistant("Welcome"),
        user("a"),
        user("b"),
        assistant("c"),
        assistant("d"),
        user("e"),
        assistant(null),
        user("f"),
      ],
      [system("Own."), assistant("Welcome"), user("a\n\nb"), assistant("c\n\nd"), user("e\n\nf")],
    ],
    [
      "of tools are quoted after their question",
      [user("Cold?"), { ...assistant(null), tool_calls: [call] }, { role: "tool", tool_call_id: "c1", content: "-4" }],
      [system("Own."), user('Cold?\n\nTool call (c1): weather {"in":"Oslo"}\n\nTool result (c1): -4')],
    ],
    ["may be system text alone", [system("Write a title.")], [system("Own."), user("Write a title.")]],
    ["may end with an empty place for the answer", [user("Hi"), assistant("")], [system("Own."), user("Hi")]],
  ])("%s", async (_, messages, expected) => {
    service.model.script("Fine");
    await ask(await service.define({ type: "llm", system: "Own.", memory: { window: 2 } }), messages);
    expect(seen()).toEqual(expected);
  });

  it.each([
    [
      "messages[0].content[1]",
      /input_audio.*only text/,
      { messages: [user([...parts("See"), { type: "input_audio" }])] },
    ],
    ["messages", /ends with the assistant's/, { messages: [user("Hi"), assistant("Well,")] }],
    ["messages[0].role", /user/, { messages: [{ role: "robot", content: "Hi" }] }],
    ["messages", /at least|empty/, { messages: [] }],
    ["n", /must be 1/, { n: 2 }],
  ])("are refused at %s: %s", async (param, message, more) => {
    const error = await failureOf(ask("any", [user("Hi")], more));
    expect(error).toMatchObject({ status: 400, param, message: expect.stringMatching(message) });
  });
});

describe("a stream", () => {
  it("is read by the SDK's helper as the model writes, with the usage that was asked for", async () => {
    const model = await service.define({ type: "llm" });
    const pieces = [];
    service.model.script(async (_, response) => {
      openStream(response, chunk("Paris, "));
      await until(() => pieces.length);
      response.end(chunk("法国", "length") + event({ choices: [], usage }));
    });
    const stream = sdk().chat.completions.stream({
      model,
      messages: [user("Hi")],
      stream_options: { include_usage: true },
    });
    stream.on("content", (piece) => pieces.push(piece));
    expect(await stream.finalChatCompletion()).toMatchObject({
      choices: [{ message: assistant("Paris, 法国"), finish_reason: "length" }],
      usage: { total_tokens: 15 },
    });
    expect(pieces).toEqual(["Paris, ", "法国"]);
  });

  it("has unnamed events: the role, the text, the finish and [DONE]", async () => {
    const model = await service.define(gives({ output: "Hi" }));
    const events = await allEvents(
      service.open("POST", "/v1/chat/completions", { model, messages: [user("")], stream: true }),
    );
    expect(events.map(({ event, data }) => [event, data.choices?.[0] ?? data])).toEqual([
      [undefined, { index: 0, delta: assistant(""), finish_reason: null }],
      [undefined, { index: 0, delta: { content: "Hi" }, finish_reason: null }],
      [undefined, { index: 0, delta: {}, finish_reason: "stop" }],
      [undefined, "[DONE]"],
    ]);
  });

  it("that fails midway throws in the SDK, after the text so far", async () => {
    service.model.script(streamReply(chunk("Half an")));
    const stream = await ask(await service.define({ type: "llm" }), [user("Hi")], { stream: true });
    let text = "";
    const read = async () => {
      for await (const { choices } of stream) text += choices[0].delta.content;
    };
    const error = await failureOf(read());
    expect([text, error instanceof OpenAI.APIError, error.code]).toEqual(["Half an", true, "model_failed"]);
  });

  it("that is dropped cancels its run", async () => {
    const model = await service.define({ type: "llm" });
    service.model.script(hang);
    const stream = await ask(model, [user("Hi")], { stream: true });
    await until(() => service.model.calls.length);
    stream.controller.abort();
    await until(async () => (await service.get(`/v1/runs?chain=${model}&status=cancelled`)).data.length);
    await until(() => service.model.calls[0].hungUp);
  });

  it.each([
    ["goes on where the new text starts with what was sent", "Hello there", ["Hel", "lo there", "succeeded"]],
    ["fails where it does not", "Goodbye", ["Hel", expect.stringContaining("Discard that, and read /v1/runs/r1")]],
  ])("whose text is reset %s", (_, text, expected) => {
    const written = [];
    const read = appendOnly({
      text: (piece) => written.push(piece),
      succeeded: () => written.push("succeeded"),
      failed: (error) => written.push(error.message),
    });
    read({ type: "delta", text: "Hel" });
    read({ type: "text.reset", text: "" });
    read({ type: "delta", text });
    read({ type: "run.finished", run: { id: "r1", status: "succeeded", text } });
    expect(written).toEqual(expected);
  });
});
