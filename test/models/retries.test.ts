import { describe, expect, test, vi } from "vitest";
import {
  chunk,
  done,
  errorReply,
  event,
  hang,
  openStream,
  rawReply,
  startModelServer,
  streamReply,
} from "../support/model-server.js";
import { callOptions, question, recordingSink, useProvider } from "./fixture.js";

const provider = useProvider();
const ask = (options = {}, file = {}) => provider.open(file).complete(question, callOptions(options));
const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
const resetAfterText = (_, response) => {
  openStream(response);
  response.write(chunk("Half"), () => response.destroy());
};

test.each([408, 409, 429, 500, 503])("status %i is tried again, and the retry is reported", async (status) => {
  provider.server.script(errorReply(status), "Hi");
  const onRetry = vi.fn();
  expect((await provider.open({}, {}, { onRetry }).complete(question, callOptions())).text).toBe("Hi");
  expect(onRetry.mock.calls).toEqual([["small"]]);
});

test("when the tries are used up the model is unavailable, with the provider's message", async () => {
  provider.server.script(errorReply(503), errorReply(503), rawReply(502, "<h1>Bad Gateway</h1>"));
  await expect(ask()).rejects.toMatchObject({
    ...failure("model_unavailable", /Bad Gateway/),
    details: { transient: true },
  });
});

test("a server that cannot be reached is unavailable", async () => {
  const gone = await startModelServer();
  await gone.close();
  const call = ask({}, { provider: { base_url: gone.url }, limits: { provider_tries: 1 } });
  await expect(call).rejects.toMatchObject(failure("model_unavailable", /cannot be reached.*ECONNREFUSED/));
});

test.each([
  [429, { message: "Pay up", type: "insufficient_quota" }, "model_failed"],
  [429, { message: "Pay up", code: "insufficient_quota" }, "model_failed"],
  [402, { message: "Pay up" }, "model_failed"],
  [401, { message: "Who are you?" }, "model_failed"],
  [400, { message: "Too much", code: "context_length_exceeded" }, "context_too_long"],
  [500, { message: "Too much", type: "exceed_context_size_error", code: 500 }, "context_too_long"],
  [400, { message: "This model's maximum context length is 4096 tokens." }, "context_too_long"],
  [400, { message: "prompt is too long: 300000 tokens > 200000 maximum" }, "context_too_long"],
])("status %i with %j is %s at once", async (status, error, code) => {
  provider.server.script(errorReply(status, error));
  await expect(ask()).rejects.toMatchObject({ code, message: expect.stringContaining(error.message) });
});

test("keys are removed from what the provider says", async () => {
  provider.server.script(errorReply(401, "Wrong key my-api-key, or gateway-token, or sk-abc*****wxyz."));
  const call = ask({}, { provider: { api_key: "my-api-key", headers: { "x-gateway": "Bearer gateway-token" } } });
  await expect(call).rejects.toThrow("Wrong key [redacted], or [redacted], or [redacted].");
});

test("a file's bytes are removed from what the provider says", async () => {
  const base64 = Buffer.from("A private photo. ".repeat(20)).toString("base64");
  provider.server.script(errorReply(400, `Bad url 'data:image/png;base64,${base64.slice(0, 40)}', data '${base64}'.`));
  await expect(ask()).rejects.toThrow("Bad url 'data:image/png;base64,[file]', data '[file]'.");
});

describe("a wait that the server asks for", () => {
  test.each([
    { "retry-after-ms": "90000" },
    { "retry-after": "90" },
    { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() },
  ])("is not begun when it would pass the deadline: %j", async (headers) => {
    provider.server.script(errorReply(429, "Slow down", headers));
    const error = await ask().catch((thrown) => thrown);
    expect(error).toMatchObject(failure("model_unavailable", /Slow down/));
    expect(error.details.retryAfterMs).toBeGreaterThan(80_000);
  });

  test("after a 429 is shared by the other calls to that model", async () => {
    const arrivals: number[] = [];
    provider.server.script(errorReply(429, "Slow down", { "retry-after-ms": "300" }));
    provider.server.always(() => String(arrivals.push(Date.now())));
    const models = provider.open({ limits: { provider_tries: 1 } });
    const start = Date.now();
    await expect(models.complete(question, callOptions())).rejects.toThrow("Slow down");
    await models.complete(question, callOptions());
    expect(arrivals[0] - start).toBeGreaterThanOrEqual(300);
  });

  test("ends as soon as the call is aborted", async () => {
    const controller = new AbortController();
    provider.server.script((call, response) => {
      errorReply(503, "Busy", { "retry-after": "100" })(call, response);
      setTimeout(() => controller.abort("enough"), 50);
    });
    await expect(ask({ signal: controller.signal, deadline: Infinity })).rejects.toBe("enough");
  });
});

describe("a stream that breaks", () => {
  test("is not tried again once text has reached the caller", async () => {
    provider.server.script(resetAfterText);
    await expect(ask({ sink: recordingSink() })).rejects.toMatchObject(failure("model_failed", /connection was lost/));
  });

  test("is tried again when its text can be retracted, or there is none", async () => {
    provider.server.script(resetAfterText, streamReply(event({ error: { message: "Busy", code: 503 } })), "Whole");
    const sink = recordingSink({ retractable: true });
    expect([(await ask({ sink })).text, sink.text()]).toEqual(["Whole", "Whole"]);
  });
});

test("an abort in mid-stream rejects with its reason, and hangs up", async () => {
  provider.server.script((_, response) => openStream(response, chunk("Hi")));
  const controller = new AbortController();
  const sink = { write: () => controller.abort("enough"), retract: () => false };
  await expect(ask({ signal: controller.signal, sink })).rejects.toBe("enough");
  await vi.waitUntil(() => provider.server.calls[0].hungUp);
});

test("a call that is aborted before it has connected is never sent", async () => {
  await expect(ask({ signal: AbortSignal.abort("enough") })).rejects.toBe("enough");
  const controller = new AbortController();
  const call = ask({ signal: controller.signal });
  controller.abort("enough");
  await expect(call).rejects.toBe("enough");
  expect(provider.server.calls).toEqual([]);
});

describe("silence", () => {
  const repeating = (first: string, text: string, times: number) => (_, response) => {
    openStream(response, first);
    let sent = 0;
    const timer = setInterval(() => (sent++ < times ? response.write(text) : response.end(done)), 20);
    response.on("close", () => clearInterval(timer));
  };

  test("before the first token is limited", async () => {
    provider.server.script(hang);
    const call = ask({}, { limits: { first_token_ms: 400, provider_tries: 1 } });
    await expect(call).rejects.toMatchObject(failure("model_unavailable", /limits.first_token_ms/));
    await vi.waitUntil(() => provider.server.calls[0]?.hungUp);
  });

  test("between tokens is limited, whatever keep-alives are sent", async () => {
    provider.server.script(repeating(chunk("Hi"), `: alive\n\n${chunk("")}`, Infinity));
    const call = ask({ sink: recordingSink() }, { limits: { between_tokens_ms: 100 } });
    await expect(call).rejects.toMatchObject(failure("model_failed", /limits.between_tokens_ms/));
  });

  test("is broken by reasoning", async () => {
    provider.server.script(repeating(chunk("Hi"), chunk({ reasoning: "Hmm" }), 40));
    expect((await ask({ sink: recordingSink() }, { limits: { between_tokens_ms: 600 } })).text).toBe("Hi");
  });
});
