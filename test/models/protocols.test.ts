import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { asMessage, toolCallsOf } from "../../src/connectors/models/model.js";
import { startApiServer } from "../support/api-server.js";
import { callOptions, modelsFrom, question, recordingSink } from "./fixture.js";
import { standIns } from "./stand-ins.js";

const server = await startApiServer();
const weather = { name: "weather", parameters: { type: "object", properties: { city: { type: "string" } } } };
const schema = { type: "object", properties: { sky: { type: "string" } }, required: ["sky"] };
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });
const sent = () => server.requests.at(-1).body;
const script = (...replies) => server.answer((_, response) => void replies.shift()(response));
const begin = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const streams = (pieces) => (response) => begin(response).end(Buffer.concat(pieces.map((piece) => Buffer.from(piece))));

function open(protocol, { provider, model, limits } = {}) {
  const models = modelsFrom({
    providers: { it: { protocol, base_url: `${server.url}/v1`, api_key: "secret-key", ...provider } },
    models: { smart: { provider: "it", id: standIns[protocol].id, ...model } },
    limits,
  });
  onTestFinished(() => models.close());
  return models;
}

function piecesOf(protocol, { ending = "stop", ...said }) {
  const { stream, endings } = standIns[protocol];
  return stream({ text: "", calls: [], ...said, ending: endings[ending] });
}

afterEach(() => {
  server.reset();
  vi.unstubAllEnvs();
});
afterAll(() => server.close());

describe.each(Object.entries(standIns))("the protocol %s", (protocol, standIn) => {
  const says = (said) => streams(piecesOf(protocol, said));
  const unfinished = (text) => piecesOf(protocol, { text }).slice(0, -standIn.closing);
  const refuses = (status, message) => (response) =>
    response.writeHead(status, { "retry-after-ms": "1" }).end(JSON.stringify(standIn.error(status, message)));
  const ask = (request = {}, options = {}, settings = {}) =>
    open(protocol, settings).complete({ ...question, ...request }, callOptions(options));

  test("streams text, with its key and headers, and prices cached tokens", async () => {
    script(says({ text: "Héllo there" }));
    const sink = recordingSink();
    const settings = {
      provider: { headers: { "X-Team": "red" } },
      model: { price: { input: 10, cached_input: 1, output: 100 } },
    };
    expect(await ask({}, { sink, traceparent: "00-a-b-01" }, settings)).toMatchObject({
      ...{ text: "Héllo there", model: "smart", finish_reason: "stop" },
      ...{ input_tokens: 100, cached_input_tokens: 60, output_tokens: 20, cost: 0.00246 },
    });
    expect(sink.text()).toBe("Héllo there");
    const headers = { [standIn.key[0]]: standIn.key[1], "x-team": "red", traceparent: "00-a-b-01" };
    expect(server.requests).toMatchObject([{ path: standIn.path, headers }]);
  });

  test("asks for a typed answer, and does without a schema that is refused", async () => {
    script(refuses(400, "Invalid JSON schema: a keyword is unknown."), says({ text: '{"sky":"blue"}' }));
    expect((await ask({ schema })).text).toBe('{"sky":"blue"}');
    expect(server.requests.map(({ body }) => body.includes(standIn.sends.schema))).toEqual([true, false]);
  });

  test("calls tools, and gets back their results, its signed reasoning and its long integers", async () => {
    const calls = [
      ["weather", '{"city":"Oslo","id":7300000000000000123}'],
      ["weather", ""],
    ];
    script(says({ text: "Looking.", calls, signature: "SIGNED" }), says({ text: "Cold." }));
    const reply = await ask({ tools: [weather], tool_choice: { name: "weather" } });
    expect(sent()).toContain(standIn.sends.tool);
    expect(sent()).toContain(standIn.sends.forced);
    expect(reply).toMatchObject({ text: "Looking.", finish_reason: "tool_calls" });
    expect(toolCallsOf(reply).map((call) => call.arguments)).toEqual([calls[0][1], "{}"]);

    const content = toolCallsOf(reply).map(({ id, name }) => ({ type: "tool_result", id, name, text: "Cold" }));
    const messages = JSON.parse(JSON.stringify([...question.messages, asMessage(reply), { role: "tool", content }]));
    expect((await ask({ messages, tools: [weather] })).text).toBe("Cold.");
    for (const text of [standIn.sends.result, "SIGNED", "Looking.", "7300000000000000123"])
      expect(sent()).toContain(text);
  });

  test("keeps earlier results when no tool may be called, and leaves out another model's reasoning", async () => {
    const opaque = { model: "other", data: { reasoning_content: "FOREIGN", [protocol]: { signature: "FOREIGN" } } };
    const call = { id: "call_0", name: "weather" };
    const said = [
      { type: "reasoning", text: "FOREIGN", opaque },
      { type: "tool_call", ...call, arguments: "{broken", opaque },
    ];
    const result = { role: "tool", content: [{ type: "tool_result", ...call, text: "MARKER" }] };
    const messages = [...question.messages, { role: "assistant", content: said }, result];
    script(says({ text: "Cold." }));
    await ask({ messages, tools: [weather], tool_choice: "none" });
    expect([sent().includes("MARKER"), sent().includes("FOREIGN")]).toEqual([true, false]);
  });

  test.each([
    ["image", "image/png"],
    ["pdf", "application/pdf"],
  ])("sends a file that is an accepted %s, and refuses it otherwise", async (kind, media_type) => {
    const content = [
      { type: "text", text: "Réad it" },
      { type: "file", sha256: "ab", name: "scan", media_type },
    ];
    const send = (accepts) =>
      ask(
        { messages: [{ role: "user", content }] },
        { readFile: async () => Uint8Array.of(1, 2, 3, 4) },
        { model: { accepts } },
      );
    await expect(send([])).rejects.toMatchObject(failure("invalid_input", /accepts/));
    script(says({ text: "A scan." }));
    await send([kind]);
    expect(server.requests.map(({ body }) => JSON.stringify(JSON.parse(body)))).toEqual([
      expect.stringContaining(standIn.sends[kind]),
    ]);
  });

  test("is given reasoning_effort in its own words, and both extra bodies", async () => {
    script(says({ text: "Hi" }));
    const settings = { provider: { extra_body: { own: { a: 1, b: 1 } } }, model: { extra_body: { own: { b: 2 } } } };
    await ask({ reasoning_effort: "low" }, {}, settings);
    expect(sent()).toContain(standIn.sends.effort);
    expect(JSON.parse(sent()).own).toEqual({ a: 1, b: 2 });
  });

  test.each(Object.keys(standIn.endings))("says that an answer ended with %s", async (ending) => {
    script(says({ text: "Half", ending }));
    expect(await ask()).toMatchObject({ text: "Half", finish_reason: ending });
  });

  test("gives nothing to use when all its tokens went on reasoning", async () => {
    script(says({ ending: "length" }));
    expect(await ask()).toMatchObject({ unusable: expect.stringContaining("token limit"), output_tokens: 20 });
  });

  test("is tried again after a 429, a 5xx, an overload in its stream and a lost connection", async () => {
    const lost = (response) => begin(response).write(unfinished("Half")[0], () => response.destroy());
    const overloaded = streams([...unfinished("Half"), standIn.overloaded]);
    script(overloaded, lost, refuses(429, "Slow down"), refuses(529, "Busy"), says({ text: "Whole" }));
    const sink = recordingSink({ retractable: true });
    expect([(await ask({}, { sink }, { limits: { provider_tries: 5 } })).text, sink.text()]).toEqual([
      "Whole",
      "Whole",
    ]);
  });

  test.each([
    ["a wrong key", refuses(401, "Wrong key secret-key."), "model_failed", /Wrong key \[redacted\]/],
    ["a long prompt", refuses(400, standIn.tooLong), "context_too_long", /sent too much/],
    ["an outage", refuses(503, "Down"), "model_unavailable", /Down/],
    ["an overload at once", streams([standIn.overloaded]), "model_unavailable", /Overloaded/],
    ["a redirect", (response) => response.writeHead(307, { location: "/v2" }).end(), "model_failed", /redirects/],
    [
      "a web page",
      (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Sign in"),
      "model_failed",
      /base_url/,
    ],
    ["a stream with no end", streams(unfinished("Half")), "model_failed", /ended before the answer/],
    ["too much text", says({ text: "x".repeat(30_000) }), "model_failed", /limits.response_bytes/],
  ])("fails on %s", async (_, reply, code, message) => {
    script(reply);
    const limits = { provider_tries: 1, response_bytes: 20_000 };
    await expect(ask({}, {}, { limits })).rejects.toMatchObject(failure(code, message));
    expect(server.requests).toHaveLength(1);
  });

  test("may take longer than first_token_ms for a blocking answer, but may not be silent", async () => {
    const slowly = async (response) => {
      begin(response);
      for (const piece of unfinished("Slow")) response.write(piece);
      await sleep(600);
      response.end(
        Buffer.concat(
          piecesOf(protocol, {})
            .slice(-standIn.closing)
            .map((piece) => Buffer.from(piece)),
        ),
      );
    };
    script(slowly, slowly);
    expect((await ask({}, {}, { limits: { first_token_ms: 500 } })).text).toBe("Slow");
    const impatient = ask({}, {}, { limits: { between_tokens_ms: 50, provider_tries: 1 } });
    await expect(impatient).rejects.toMatchObject(failure("model_unavailable", /between_tokens_ms/));
  });

  test("hangs up when the call is aborted", async () => {
    const [controller, closed] = [new AbortController(), vi.fn()];
    script((response) => {
      begin(response).on("close", closed);
      for (const piece of unfinished("Half")) response.write(piece);
    });
    const sink = { write: () => controller.abort("enough"), retract: () => false };
    await expect(ask({}, { signal: controller.signal, sink })).rejects.toBe("enough");
    await vi.waitUntil(() => closed.mock.calls.length > 0);
  });
});

test.each(["anthropic", "bedrock"])("%s is sent a cache mark after a long stable start only", async (protocol) => {
  const marks = async (system, ...turns) => {
    script(streams(piecesOf(protocol, { text: "Hi" })));
    const earlier = turns.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }));
    await open(protocol).complete({ messages: [{ role: "system", content: system }, ...earlier] }, callOptions());
    return sent().split(standIns[protocol].sends.cacheMark).length - 1;
  };
  const long = "Rules. ".repeat(1000);
  expect([await marks("Short", long), await marks(long, "Hi"), await marks(long, "Hi", "Yes?", "Go")]).toEqual([
    0, 1, 2,
  ]);
});

test.each([
  ["anthropic", "claude-opus-4-6", '"thinking":{"type":"adaptive"},"output_config":{"effort":"high"}'],
  ["anthropic", "claude-opus-4-20250514", '"budget_tokens":16384'],
  ["anthropic", "claude-next", '"max_tokens":16384'],
  ["google", "gemini-3-pro", '"thinkingLevel":"high"'],
])("%s asks %s to think in the way that it knows", async (protocol, id, words) => {
  script(streams(piecesOf(protocol, { text: "Hi" })));
  await open(protocol, { model: { id } }).complete({ ...question, reasoning_effort: "high" }, callOptions());
  expect(sent()).toContain(words);
});

test.each(["anthropic", "bedrock"])("%s answers a schema with an open part through a tool", async (protocol) => {
  script(streams(piecesOf(protocol, { calls: [["json", '{"query":{"a":1}}']] })));
  const loose = { type: "object", properties: { query: { type: "object", additionalProperties: true } } };
  const reply = await open(protocol).complete({ ...question, schema: loose }, callOptions());
  expect(reply).toMatchObject({ text: '{"query":{"a":1}}', finish_reason: "stop" });
});

test("Bedrock's calls are signed when there is no key", async () => {
  script(streams(piecesOf("bedrock", { text: "Hi" })));
  const provider = { api_key: undefined, region: "eu-west-1", access_key_id: "AKID", secret_access_key: "hush" };
  await open("bedrock", { provider }).complete(question, callOptions());
  expect(server.requests[0].headers.authorization).toMatch(
    /^AWS4-HMAC-SHA256 Credential=AKID\/\d+\/eu-west-1\/bedrock\//,
  );
});

test("Bedrock is given documents under names that it takes, each its own", async () => {
  script(streams(piecesOf("bedrock", { text: "Hi" })));
  const names = ["Zoë's  résumé #2.v1.pdf", "scan.pdf", "scan.pdf", "請求書", undefined];
  const content = names.map((name) => ({ type: "file", sha256: "ab", name, media_type: "application/pdf" }));
  const options = { ...callOptions(), readFile: async () => Uint8Array.of(1, 2, 3, 4) };
  await open("bedrock", { model: { accepts: ["pdf"] } }).complete({ messages: [{ role: "user", content }] }, options);
  expect(JSON.parse(sent()).messages[0].content.map(({ document }) => document.name)).toEqual([
    "Zoe-s-resume-2-v1-pdf(1)",
    "scan-pdf(2)",
    "scan-pdf(3)",
    "(4)",
    "document(5)",
  ]);
});

test("a key in the environment is not sent to an address from the file", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "private");
  script(streams(piecesOf("anthropic", { text: "Hi" })));
  await open("anthropic", { provider: { api_key: undefined } }).complete(question, callOptions());
  expect(JSON.stringify(server.requests[0].headers)).not.toContain("private");
});

test("a prompt that Google blocks is filtered", async () => {
  script(streams(['data: {"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}\n\n']));
  expect(await open("google").complete(question, callOptions())).toMatchObject({ finish_reason: "content_filter" });
});

test.each([
  ["google", "gemini-embedding-001", { embeddings: [{ values: [1] }, { values: [1] }] }, 1],
  ["bedrock", "amazon.titan-embed-text-v2:0", { embedding: [1], inputTextTokenCount: 1 }, 2],
])("%s embeds too", async (protocol, id, reply, requests) => {
  server.answer(() => reply);
  const vectors = await open(protocol, { model: { id } }).embedder("smart").embed(["a", "b"], callOptions().signal);
  expect([vectors, server.requests.length]).toEqual([[Float32Array.of(1), Float32Array.of(1)], requests]);
});
