import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { Chainyard, check, run } from "../../src/index.js";

const env = {};
const replying = (...replies) => ({ env, model: () => replies.shift() });
const router = { type: "choice", choices: { greet: { type: "llm" }, other: { type: "fail", message: "No." } } };
const refund = {
  type: "pipeline",
  steps: [
    { type: "llm", signature: "input -> amount: float" },
    { type: "approval", message: "Refund {{amount}}?", outputs: { note: { type: "string", default: "fine" } } },
    { type: "transform", output: { output: "{{amount}}: {{note}}" } },
  ],
};

describe("run", () => {
  test("gives the run, with its usage and its steps", async () => {
    const result = await run(router, { input: "Hi" }, replying('{"choice": "greet"}', "Hello."));
    expect(result).toMatchObject({ status: "succeeded", text: "Hello.", usage: { model_calls: 2 } });
    expect(result.steps.map(({ path, calls }) => [path, calls.length])).toEqual([
      ["/", 1],
      ["/greet", 1],
    ]);
  });

  test("resolves with a run that failed", async () => {
    const result = await run(router, { input: "Hi" }, replying('{"choice": "other"}'));
    expect(result).toMatchObject({ status: "failed", error: { code: "chain_failed", path: "/other" } });
  });

  test("rejects a spec that fails the check, and inputs that do not fit, before any call", async () => {
    await expect(run({ type: "llm", promt: "x" }, {}, replying())).rejects.toMatchObject({
      code: "invalid_chain",
      details: { errors: [{ path: "/promt" }] },
    });
    await expect(run({ type: "llm" }, {}, replying())).rejects.toMatchObject({ code: "missing_input" });
  });

  test("shows the model function the request, with the history, and lets it say what it used", async () => {
    const requests = [];
    const model = (request) => requests.push(request) && { text: "Ada", input_tokens: 7, output_tokens: 1 };
    const history = [{ input: "I am Ada.", output: "Hello." }];
    const spec = { type: "llm", model: "any", system: "Serve {{vars.shop}}." };
    const { usage } = await run(spec, { input: "Who am I?" }, { env, model, history, vars: { shop: "Acme" } });
    expect(requests[0].messages.map(({ content }) => content)).toEqual([
      "Serve Acme.",
      "I am Ada.",
      "Hello.",
      "Who am I?",
    ]);
    expect(usage).toEqual({ model_calls: 1, input_tokens: 7, output_tokens: 1 });
  });

  test.each([
    [() => Promise.reject(new Error("out of replies")), /threw: out of replies/],
    [() => ({ choice: "greet" }), /must give a string/],
    [() => undefined, /must give a string/],
  ])("says what went wrong in the model function", async (model, message) => {
    const { error } = await run({ type: "llm" }, { input: "Hi" }, { env, model });
    expect(error).toMatchObject({ code: "model_failed", message: expect.stringMatching(message) });
  });

  test("tells of each event", async () => {
    const events = [];
    await run({ type: "llm" }, { input: "Hi" }, { ...replying("Hello."), onEvent: (event) => events.push(event) });
    expect(events.map(({ type }) => type)).toEqual([
      "run.started",
      "step.started",
      "delta",
      "step.finished",
      "run.finished",
    ]);
    expect(events[2].text).toBe("Hello.");
  });

  test("ends at a signal or a deadline, even where the model function never answers", async () => {
    const options = { env, model: () => new Promise(() => {}) };
    const signal = AbortSignal.timeout(20);
    expect((await run({ type: "llm" }, { input: "Hi" }, { ...options, signal })).status).toBe("cancelled");
    const late = await run({ type: "llm" }, { input: "Hi" }, { ...options, budget: { timeout_ms: 20 } });
    expect(late.error.code).toBe("timeout");
  });

  test("waits for an approval, or asks `approve` and goes on with no call made again", async () => {
    const waiting = await run(refund, { input: "x" }, replying('{"amount": 5}'));
    expect(waiting).toMatchObject({ status: "waiting", waiting_for: [{ message: "Refund 5?" }] });
    const approve = () => ({ approved: true, outputs: { note: "ok" } });
    const approved = await run(refund, { input: "x" }, { ...replying('{"amount": 5}'), approve });
    expect(approved).toMatchObject({ text: "5: ok", usage: { model_calls: 1 } });
    const rejected = await run(refund, { input: "x" }, { ...replying('{"amount": 5}'), approve: () => false });
    expect(rejected.error.code).toBe("rejected");
  });

  test("takes inputs as they would arrive over HTTP", async () => {
    const { outputs } = await run({ type: "transform", output: { at: "{{at}}" } }, { at: new Date(0) }, { env });
    expect(outputs).toEqual({ at: "1970-01-01T00:00:00.000Z" });
  });
});

describe("refs", () => {
  const ref = (chain) => ({ type: "ref", chain });

  test("lead to `chains`, in any order, for runs at the same time too", async () => {
    const chains = { outer: ref("inner"), inner: { type: "transform", output: { output: "{{input}}!" } } };
    const chainyard = new Chainyard({ env, chains });
    const results = await Promise.all(["a", "b"].map((input) => chainyard.run(ref("outer"), { input })));
    await chainyard.close();
    expect(results.map(({ text }) => text)).toEqual(["a!", "b!"]);
  });

  test("are refused where they lead nowhere, in a circle, or to a chain with errors", async () => {
    expect((await check(ref("absent"), { env })).errors).toMatchObject([{ code: "unknown_ref" }]);
    await expect(run(ref("a"), {}, { env, chains: { a: ref("b"), b: ref("a") } })).rejects.toThrow("a → b → a");
    await expect(run(ref("a"), {}, { env, chains: { a: { type: "lm" } } })).rejects.toThrow("In chains.a");
  });
});

test("check gives the schemas and the bound on model calls", async () => {
  expect(await check({ type: "llm", prompt: "{{topic}}" }, { env })).toMatchObject({
    valid: true,
    input_schema: { required: ["topic"] },
    max_model_calls: 1,
  });
});

test("the package loads no server and no database, and lets its process end", async () => {
  const program = `
    import { createRequire } from "node:module";
    import { run } from "chainyard";
    const { text } = await run({ type: "llm" }, { input: "Hi" }, { model: () => "Hello." });
    const loaded = Object.keys(createRequire(process.cwd()).cache).filter((file) => /node_modules.(fastify|libsql|pg|bullmq)\\b/.test(file));
    console.log(JSON.stringify([text, loaded]));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
  expect(JSON.parse(stdout)).toEqual(["Hello.", []]);
});
