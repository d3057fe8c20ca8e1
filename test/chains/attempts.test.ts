import { expect, test } from "vitest";
import { eventsOf, gives, ok, problem, textOf, until } from "../support/client.js";
import { chunk, errorReply, hang, openStream, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const { run, stream, openStream: open, steps, settled } = service;
const apology = gives({ output: "{{error.code}} at {{error.path}} for {{input}}" });

test("max_attempts counts tries in all, and the fallback then reads the last error", async () => {
  service.model.script(errorReply(400), "second", errorReply(400), errorReply(400));
  const spec = { type: "llm", max_attempts: 2, with: { input: "<{{input}}>" }, fallback: apology };
  expect(ok(await run(spec, { input: "x" })).text).toBe("second");
  const { id, text } = ok(await run(spec, { input: "x" }));
  expect(text).toBe("model_failed at / for <x>");
  expect(await steps(id)).toMatchObject([
    { path: "/", status: "succeeded", calls: [{ error: {} }, { error: {} }] },
    { path: "/fallback" },
  ]);
});

test("timeout_ms is for each try, and the fallback runs outside it", async () => {
  const afterBothTries = async () =>
    (await until(() => service.model.calls.filter(({ hungUp }) => hungUp).length === 2)) && "in time";
  service.model.always(({ text }) => (text === "again" ? afterBothTries() : undefined));
  const spec = { type: "llm", timeout_ms: 400, max_attempts: 2, fallback: { type: "llm", prompt: "again" } };
  expect(ok(await run(spec, { input: "x" })).text).toBe("in time");
});

test("an outer deadline is not caught by an inner fallback", async () => {
  service.model.always(hang);
  const spec = { type: "pipeline", timeout_ms: 50, steps: [{ type: "llm", max_attempts: 5, fallback: apology }] };
  expect(problem(await run(spec, { input: "x" }), "timeout").path).toBe("/");
});

test("neither applies once text has reached the caller, and the run keeps that text", async () => {
  service.model.script(streamReply(chunk("Half an ans")));
  const events = await stream({ type: "llm", max_attempts: 3, fallback: apology }, { input: "x" });
  expect([textOf(events), events.at(-1).data.run]).toMatchObject([
    "Half an ans",
    { status: "failed", text: "Half an ans", error: { code: "model_failed" } },
  ]);
});

test("both apply to a stream that has had no text, and the fallback streams", async () => {
  service.model.script(errorReply(400), "From the fallback.");
  expect(textOf(await stream({ type: "llm", fallback: { type: "llm" } }, { input: "x" }))).toBe("From the fallback.");
});

test("text that nobody has read does not stop a background run from trying again", async () => {
  service.model.always(() => (service.model.calls.length === 1 ? streamReply(chunk("Half")) : "Whole."));
  expect((await settled(await service.submit({ type: "llm", max_attempts: 2 }, { input: "x" }))).text).toBe("Whole.");
});

test("hanging up on a stream cancels the run down to the model call, with no fallback", async () => {
  service.model.script((_, response) => openStream(response, chunk("The first words")));
  let id;
  for await (const { event, data } of eventsOf(
    await open({ type: "llm", fallback: { type: "llm" } }, { input: "x" }),
  )) {
    id ??= data.run.id;
    if (event === "delta") break;
  }
  await until(() => service.model.calls[0].hungUp);
  expect(await settled(id)).toMatchObject({ status: "cancelled", text: "The first words" });
});

test("hanging up on a blocking run cancels it too", async () => {
  service.model.script(hang);
  const caller = new AbortController();
  const pending = run(
    { type: "pipeline", steps: [{ type: "llm" }, { type: "llm" }] },
    { input: "x" },
    { metadata: { test: "hang-up" } },
    { signal: caller.signal },
  );
  await until(() => service.model.calls.length === 1);
  caller.abort();
  await expect(pending).rejects.toThrow();
  const recorded = await until(async () => (await service.get("/v1/runs?metadata=test:hang-up")).data[0]);
  expect(recorded.status).toBe("cancelled");
  await until(() => service.model.calls[0].hungUp);
});

test("a fallback's outputs must fit those that the chain declares", async () => {
  service.model.always(errorReply(400));
  const spec = { type: "llm", outputs: { age: { type: "integer" } }, fallback: gives({ age: "{{guess}}" }) };
  expect(ok(await run(spec, { input: "x", guess: 1 })).outputs).toEqual({ age: 1 });
  problem(await run(spec, { input: "x", guess: "one" }), "invalid_output");
});
