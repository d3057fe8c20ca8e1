import { describe, expect, test } from "vitest";
import { sendJson } from "../support/api-server.js";
import { ok, problem } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { act, broken, echo, lastPlan, lookup, orchestrator, plan } from "./plans.js";

const service = useService();
const run = (more, tools = { echo, broken }) => service.run(orchestrator(tools, more), { input: "Why?" });
const stopOf = async (more, tools = undefined) => ok(await run(more, tools)).outputs.stop_reason;
const works = plan(act("a", "echo", { input: "x" }));
const fails = plan(act("a", "broken"));

describe("max_steps", () => {
  test("allows that many rounds", async () => {
    service.model.script(works, works, plan(), "Done.");
    expect(await stopOf({ max_steps: 3 })).toBe("done");
  });

  test("and then answers from what is known, saying that the work is unfinished", async () => {
    service.model.script(works, works, works, "So far, x.");
    expect(ok(await run({ max_steps: 3 })).outputs).toMatchObject({ output: "So far, x.", stop_reason: "max_steps" });
    expect(service.model.calls[3].text).toMatch(/"result":"x".*stopped before it was finished/s);
  });

  test("also ends a planner that has retries left", async () => {
    service.model.script(fails, fails, "No.");
    expect(await stopOf({ planner: "plan", max_steps: 2 })).toBe("max_steps");
  });
});

test("max_actions allows a plan of that many, and sends back one with more", async () => {
  const actions = ["a", "b", "c"].map((id) => act(id, "echo", { input: id }));
  service.model.script(lastPlan(...actions), lastPlan(...actions.slice(1)), "Done.");
  expect(ok(await run({ max_actions: 2 })).outputs.actions.map(({ id }) => id)).toEqual(["b", "c"]);
  expect(service.model.calls[1].text).toContain("3 actions, and a plan may have at most 2");
});

describe("max_retries", () => {
  test("allows that many new rounds, each told the error", async () => {
    service.model.script(fails, fails, works, "Done.");
    expect(await stopOf({ planner: "plan", max_retries: 2 })).toBe("done");
    expect(service.model.calls[1].text).toContain("out of order");
  });

  test("and no more, whatever succeeded in between", async () => {
    service.model.script(fails, works, fails, fails, "No.");
    expect(await stopOf({ max_retries: 2 })).toBe("max_retries");
  });

  test("may be none, and `done` does not hide a failure", async () => {
    service.model.script({ ...fails, done: true }, "No.");
    expect(await stopOf({ max_retries: 0 })).toBe("max_retries");
  });
});

describe("max_task_execute_retries", () => {
  test.each([
    ["succeeds at the last attempt", 503, 2, 3, "done"],
    ["makes no attempt more", 503, 3, 3, "max_retries"],
    ["does not repeat a failure that will not pass", 404, 3, 1, "max_retries"],
  ])("%s", async (_, status, failures, requests, stop) => {
    const { api, model } = service;
    api.answer((_, response) => (api.requests.length > failures ? {} : sendJson(response, status, {})));
    model.script(lastPlan(act("a", "lookup", { city: "x" })), "Well.");
    expect(await stopOf({ max_task_execute_retries: 3, max_retries: 0 }, { lookup: lookup(api) })).toBe(stop);
    expect(api.requests).toHaveLength(requests);
  });

  test("a tool that hangs ends at its timeout each time, and the planner is told", async () => {
    const { api, model } = service;
    api.answer(() => undefined);
    model.script(plan(act("a", "lookup", { city: "x" })), plan(), "It hangs.");
    const { id, outputs } = ok(await run({ max_task_execute_retries: 2 }, { lookup: lookup(api, { timeout_ms: 50 }) }));
    expect(outputs.actions[0].error.code).toBe("timeout");
    expect((await service.steps(id)).filter(({ path }) => path === "/lookup")).toHaveLength(2);
    expect(model.calls[1].text).toContain("timeout_ms");
  });
});

describe("max_planner_execute_retries", () => {
  test("allows that many attempts at each round's plan, showing only the latest mistake", async () => {
    service.model.script("first nonsense", "second nonsense", works, "no", "no", plan(), "Done.");
    expect(await stopOf({ max_planner_execute_retries: 3 })).toBe("done");
    expect(service.model.calls[2].text).toContain("second nonsense");
    expect(service.model.calls[2].text).not.toContain("first nonsense");
  });

  test("and no more", async () => {
    service.model.script("no", "no", "no", "I cannot.");
    expect(await stopOf({ max_planner_execute_retries: 3 })).toBe("max_planner_execute_retries");
  });

  test("does not try a provider's outage again", async () => {
    service.model.always(errorReply(503));
    problem(await run({}), "model_unavailable");
    expect(service.model.calls).toHaveLength(service.running.settings.limits.provider_tries);
  });
});

describe("max_final_answer_execute_retries", () => {
  test("allows that many attempts", async () => {
    service.model.script(plan(), "", " \n", "At last.");
    expect(ok(await run({})).text).toBe("At last.");
  });

  test("and no more", async () => {
    service.model.script(plan(), "", " \n", "datapipe:echo-1");
    expect(problem(await run({}), "invalid_model_output").detail).toContain("max_final_answer_execute_retries (3)");
  });
});

test("a spent budget ends the run, and is not handed to the planner", async () => {
  service.model.script(plan(act("a", "ask", { input: "?" })));
  const spec = orchestrator({ ask: { type: "llm" } });
  problem(await service.run(spec, { input: "?" }, { budget: { max_model_calls: 1 } }), "budget_exceeded");
});

test("max_model_calls is what the worst run makes, with its tools' calls and its summaries", async () => {
  const { api, model } = service;
  api.answer((_, response) => sendJson(response, 503, {}));
  const flaky = { type: "pipeline", steps: [{ type: "llm" }, lookup(api, { with: { city: "x" } })] };
  const limits = { max_retries: 1, max_actions: 2, max_task_execute_retries: 2, max_planner_execute_retries: 2 };
  const spec = orchestrator({ flaky }, { planner: "tree_of_thought", max_part_chars: 100, ...limits });
  const round = ["no", plan(act("a", "flaky", { input: 1 }), act("b", "flaky", { input: 2 })), "1", "2", "3", "4"];
  model.script("Decision: try.", ...round, ...round, ...Array(32).fill("A summary."), "", "", "At last.");
  const previous_actions = Array.from({ length: 40 }, () => ({ tool: "old", outputs: { output: "x".repeat(5000) } }));
  const { usage, outputs } = ok(await service.run(spec, { input: "?", previous_actions }));
  expect(outputs.stop_reason).toBe("max_retries");
  expect(usage.model_calls).toBe((await service.check(spec)).max_model_calls);
});
