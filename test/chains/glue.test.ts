import { describe, expect, test } from "vitest";
import { gives, ok, problem, textOf, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({ file: { limits: { run_concurrency: 4 } } }));
const { run, stream, check, steps } = service;

/** Answers in upper case once `together` calls are open, and gives the most that ever were. */
function countOpenCalls(together) {
  const seen = { open: 0, most: 0 };
  service.model.always(async ({ text }) => {
    seen.most = Math.max(seen.most, ++seen.open);
    await until(() => seen.most >= together);
    seen.open -= 1;
    return text.toUpperCase();
  });
  return seen;
}

describe("parallel", () => {
  test("gives each branch's main output under its name, in the spec's order", async () => {
    countOpenCalls(2);
    const branches = {
      slow: { type: "llm", prompt: "a" },
      quick: gives({ x: 1, y: 2 }),
      other: { type: "llm", prompt: "b" },
    };
    expect(ok(await run({ type: "parallel", branches })).text).toBe('{"slow":"A","quick":{"x":1,"y":2},"other":"B"}');
  });

  test("cancels the others at the first failure", async () => {
    service.model.always(async ({ text }) =>
      text === "hangs" ? undefined : (await until(() => service.model.calls.length === 2)) && errorReply(400),
    );
    const branches = { a: { type: "llm", prompt: "hangs" }, b: { type: "llm", prompt: "fails" } };
    const { path, run_id } = problem(await run({ type: "parallel", branches }), "model_failed");
    expect([path, (await steps(run_id)).map(({ status }) => status)]).toEqual([
      "/b",
      ["failed", "cancelled", "failed"],
    ]);
    await until(() => service.model.calls.find(({ text }) => text === "hangs").hungUp);
  });

  test("streams the branch that is its main output", async () => {
    service.model.always(({ text }) => `about ${text}`);
    const events = await stream({
      type: "parallel",
      branches: { title: { type: "llm", prompt: "t" }, output: { type: "llm", prompt: "o" } },
    });
    expect(textOf(events)).toBe("about o");
    expect(JSON.stringify(events.filter(({ event }) => event === "delta"))).not.toContain("about t");
  });
});

describe("map", () => {
  const shout = (more) => ({ type: "map", over: "{{words}}", chain: { type: "llm" }, ...more });
  const words = [..."abcdefghij"];

  test("keeps the order, with no more items at once than its concurrency", async () => {
    const seen = countOpenCalls(2);
    expect(ok(await run(shout({ concurrency: 2 }), { words })).outputs.output).toEqual([..."ABCDEFGHIJ"]);
    expect(seen.most).toBe(2);
  });

  test("is held to the run's limit on calls at once", async () => {
    const seen = countOpenCalls(4);
    ok(await run(shout({ concurrency: 10 }), { words }));
    expect(seen.most).toBe(4);
  });

  test("takes a list up to max_items, and refuses a longer one or none before any call", async () => {
    service.model.always("x");
    expect(ok(await run(shout(), { words: [] })).outputs).toEqual({ output: [] });
    expect(problem(await run(shout({ max_items: 9 }), { words }), "invalid_input").detail).toContain("max_items");
    problem(await run(shout(), { words: "abc" }), "invalid_input");
    expect(service.model.calls).toEqual([]);
    ok(await run(shout({ max_items: 10 }), { words }));
  });

  test("shares one budget among its items", async () => {
    service.model.always("x");
    const { run_id } = problem(
      await run(shout({ concurrency: 2 }), { words }, { budget: { max_model_calls: 3 } }),
      "budget_exceeded",
    );
    expect((await service.get(`/v1/runs/${run_id}`)).usage.model_calls).toBe(3);
    // A call that was dropped as it left may still arrive, and must not be taken for the next test's.
    await service.restart();
  });
});

describe("loop", () => {
  const count = (more) => ({ type: "loop", chain: gives({ n: "{{n + 1}}" }), until: "{{n >= goal}}", ...more });

  test("rounds follow each other until the condition holds, or max_rounds", async () => {
    expect(ok(await run(count(), { n: 0, goal: 2 }))).toMatchObject({
      text: "2",
      outputs: { n: 2, rounds: 2, converged: true },
    });
    expect(ok(await run(count(), { n: 0, goal: 9 })).outputs).toEqual({ n: 3, rounds: 3, converged: false });
  });

  test("a draft that is revised never reaches the stream", async () => {
    service.model.script("draft", "final");
    expect(
      textOf(await stream({ type: "loop", chain: { type: "llm" }, until: "{{output == 'final'}}" }, { input: "x" })),
    ).toBe("final");
    expect(service.model.calls[1].text).toBe("draft");
  });

  test("its condition must be true or false", async () => {
    expect((await check(count({ until: "n >= goal" }))).errors).toMatchObject([{ path: "/until" }]);
    problem(await run(count({ until: "{{goal}}" }), { n: 0, goal: 1 }), "expression_failed");
  });
});

test("fail ends its path with its message", async () => {
  expect(problem(await run({ type: "fail", message: "No {{thing}}." }, { thing: "tea" }), "chain_failed").detail).toBe(
    "No tea.",
  );
});

test("a run's own deadline ends it, whatever fallback it has", async () => {
  service.model.always(hang);
  const failure = problem(
    await run({ type: "llm", fallback: gives({ output: "x" }) }, { input: "x" }, { budget: { timeout_ms: 50 } }),
    "timeout",
  );
  expect(failure.detail).toContain("budget.timeout_ms");
});
