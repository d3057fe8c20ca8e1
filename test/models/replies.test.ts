import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import {
  chunk,
  completion,
  done,
  event,
  openStream,
  rawReply,
  streamReply,
  textReply,
} from "../support/model-server.js";
import { callOptions, question, recordingSink, useProvider } from "./fixture.js";

const provider = useProvider();
const failed = (message: RegExp) => ({ code: "model_failed", message: expect.stringMatching(message) });

function ask(reply, sink?) {
  provider.server.script(reply);
  return provider.open({ limits: { response_bytes: 50_000 } }).complete(question, callOptions({ sink }));
}

async function stream(reply) {
  const sink = recordingSink();
  const answer = await ask(reply, sink);
  expect(sink.text()).toBe(answer.text);
  return answer;
}

describe.each([
  ["blocking", ask],
  ["streamed", stream],
])("a %s reply", (_, call) => {
  test("gives the text as it was written, the model and the usage", async () => {
    const text = "\n Héllo 🙂 <b>";
    expect(await call(text)).toEqual({
      text,
      model: "small",
      finish_reason: "stop",
      input_tokens: 10,
      output_tokens: 5,
    });
  });

  test.each(["length", "content_filter"])("says that it ended for %s, and is not repaired", async (reason) => {
    expect(await call(textReply('{"a": "cu', reason))).toMatchObject({ text: '{"a": "cu', finish_reason: reason });
  });

  test("leaves out a think block", async () => {
    expect((await call("<think>Hmm.</think>\n\nParis")).text).toBe("Paris");
  });

  test.each([
    [{ content: null, refusal: "I cannot." }, "I cannot.", "refusal"],
    [{ content: "Paris", reasoning: "Hmm", reasoning_content: "Hmm" }, "Paris", "stop"],
    [{ content: [{ type: "thinking" }, { type: "text", text: "Paris" }] }, "Paris", "stop"],
    [{ content: null, tool_calls: [{ id: "1" }] }, "", "stop"],
  ])("may be the plain JSON message %j", async (message, text, finish_reason) => {
    expect(await call(rawReply(200, completion(message)))).toMatchObject({ text, finish_reason });
  });

  test.each([
    [200, { error: { message: "No such model", code: null } }, /No such model/],
    [200, { error: "No such model" }, /No such model/],
    [400, [{ error: { code: 400, message: "Bad key", status: "INVALID_ARGUMENT" } }], /Bad key \(status 400\)/],
    [404, { detail: "Not Found" }, /Not Found/],
    [400, { object: "error", message: "Bad role" }, /Bad role/],
    [200, "<html><title>Sign in</title></html>", /not JSON \("Sign in"\).*base_url/],
    [200, "", /not JSON/],
    [200, { choices: [] }, /no completion/],
    [200, completion("x".repeat(60_000)), /limits.response_bytes/],
  ])("with status %i and a body that is no completion is model_failed (%#)", async (status, body, message) => {
    await expect(call(rawReply(status, body))).rejects.toMatchObject(failed(message));
  });

  test("that redirects is not followed", async () => {
    const reply = rawReply(308, "", { location: "/v2/chat" });
    await expect(call(reply)).rejects.toMatchObject(failed(/redirects to \/v2\/chat/));
  });
});

describe("a stream", () => {
  test.each([
    ["a finish reason", chunk({}, "stop")],
    ["[DONE]", done],
    ["[DONE] with no line end", "data: [DONE]"],
  ])("may end with only %s, and missing usage is not zero", async (_, end) => {
    expect(await stream(streamReply(chunk("Hi"), end))).toEqual({ text: "Hi", model: "small", finish_reason: "stop" });
  });

  test.each([
    ["no end marker", "", /ended before the answer/],
    ["half a chunk", 'data: {"choices": [{"del', /cut or not JSON/],
    ["an error object", event({ error: { message: "Out of memory", code: null } }), /Out of memory/],
    ["an error event", 'event: error\ndata: {"message": "Out of memory"}\n\n', /Out of memory/],
    ["an error field", 'error: {"message": "Out of memory"}\n\n', /Out of memory/],
    ["a bare error", '{"error": {"message": "Out of memory"}}\n', /Out of memory/],
    ["the finish reason error", chunk({}, "error"), /stopped with an error/],
    ["too much text", chunk("x".repeat(1000)).repeat(60), /limits.response_bytes/],
  ])("with %s is model_failed", async (_, end, message) => {
    await expect(stream(streamReply(chunk("Hi"), end))).rejects.toMatchObject(failed(message));
  });

  test("is read to its end through odd chunks, keeping the last usage", async () => {
    const reply = streamReply(
      ": keep-alive\n\n",
      event({ choices: [], prompt_filter_results: [] }),
      event({ choices: [{ index: 0 }], usage: { prompt_tokens: 1, completion_tokens: 1 } }),
      chunk({ content: null, reasoning_content: "Hmm" }),
      chunk("Pa").replaceAll("\n", "\r\n"),
      event("ping"),
      chunk("ris", "stop"),
      event({ choices: [{ finish_reason: null, content_filter_results: {} }] }),
      event({ choices: null, usage: { prompt_tokens: 7, completion_tokens: 2 } }),
      event({ choices: [], usage: null }),
      done,
    );
    expect(await stream(reply)).toMatchObject({ text: "Paris", input_tokens: 7, output_tokens: 2 });
  });

  test("may refuse", async () => {
    const reply = streamReply(chunk({ refusal: "I can" }), chunk({ refusal: "not." }), chunk({}, "stop"));
    expect(await stream(reply)).toMatchObject({ text: "I cannot.", finish_reason: "refusal" });
  });

  test("may be split inside a character", async () => {
    const bytes = Buffer.from(chunk("🙂") + done);
    const middle = bytes.indexOf("🙂") + 2;
    const reply = await stream(async (_, response) => {
      openStream(response);
      response.write(bytes.subarray(0, middle));
      await sleep(20);
      response.end(bytes.subarray(middle));
    });
    expect(reply.text).toBe("🙂");
  });

  test("is written as it arrives, once for all the chunks of a read", async () => {
    const sink = recordingSink();
    const reply = async (_, response) => {
      openStream(response, chunk("a"), chunk("b"), chunk("c"));
      await vi.waitUntil(() => sink.writes.length > 0, { interval: 5 });
      response.end(chunk("d") + done);
    };
    await ask(reply, sink);
    expect(sink.writes).toEqual(["abc", "d"]);
  });

  test("that stays open after [DONE] is answered, and then hung up on", async () => {
    let closed;
    const reply = await stream((_, response) => {
      closed = once(response, "close");
      openStream(response, chunk("Hi"), done);
    });
    expect(reply.text).toBe("Hi");
    await closed;
  });

  test("that is reset after its finish reason is whole", async () => {
    const reply = await stream((_, response) => {
      openStream(response);
      response.write(chunk("Hi", "stop"), () => response.destroy());
    });
    expect(reply.text).toBe("Hi");
  });
});
