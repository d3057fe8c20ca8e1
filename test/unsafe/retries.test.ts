import { expect, test } from "vitest";
import { act, lastPlan, orchestrator, plan } from "../orchestrator/plans.js";
import { approve, ask, llm, order, ordered, pipeline } from "../runs/specs.js";
import { sendJson } from "../support/api-server.js";
import { gives, ok, problem } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const down = errorReply(400);
const pay = (item) => order(service.api, item);
const retried = (...steps) => ({ ...pipeline(...steps), max_attempts: 2 });
const either = (a, b) => ({ type: "choice", prompt: "?", choices: { a, b } });
const paying = (input) => act("a", "pay", { input });
const run = (spec) => service.run(spec, { input: "pen" });

test("a retried orchestrator does not pay again in other words", async () => {
  service.model.script(lastPlan(paying("order 7")), down, lastPlan(paying("Order no. 7")), plan(), "Done.");
  const { outputs, warnings } = ok(
    await run(orchestrator({ pay: pay() }, { max_attempts: 2, max_final_answer_execute_retries: 1 })),
  );
  expect(ordered(service.api)).toEqual(["order 7"]);
  expect([outputs.actions[0].error.code, warnings[0].code]).toEqual(["request_not_allowed", "earlier_effect"]);
});

test("a retry that takes another branch to the same call gets its reply", async () => {
  service.model.script({ choice: "a" }, down, { choice: "b" }, "Done.");
  const { warnings } = ok(await run(retried(either(pay("pen"), pay("pen")), llm("x"))));
  expect([ordered(service.api), warnings]).toEqual([["pen"], undefined]);
});

test("a retry that takes another branch to a different call is refused", async () => {
  service.model.script({ choice: "a" }, down, { choice: "b" });
  problem(await run(retried(either(pay("by card"), pay("by bank")), llm("x"))), "request_not_allowed");
  expect(ordered(service.api)).toEqual(["by card"]);
});

test("unless the receiver turned the first one down", async () => {
  service.api.answer(({ body }, response) => (body.includes("card") ? sendJson(response, 402, {}) : {}));
  service.model.script({ choice: "a" }, { choice: "b" });
  ok(await run(retried(either(pay("by card"), pay("by bank")))));
  expect(ordered(service.api)).toEqual(["by card", "by bank"]);
});

test("a retry goes on to the calls that the first try never reached, identical ones too", async () => {
  service.model.script(down, "Done.");
  ok(await run(retried(pay("pen"), llm("x"), pay("pen"), pay("ink"))));
  expect(ordered(service.api)).toEqual(["pen", "pen", "ink"]);
});

test("a retry of a map makes the calls that are left, in whichever order its lanes come", async () => {
  const lane = { ...pipeline(llm(), pay("{{inputs.input}}")), fallback: gives({ output: "skipped" }) };
  service.model.script(down, "ok", down, "ok", "ok", "Done.");
  ok(await run(retried({ type: "map", over: ["pen", "ink"], concurrency: 1, chain: lane }, llm("x"))));
  expect(ordered(service.api)).toEqual(["ink", "pen"]);
});

test("but not where a model has since sent the payment down another lane", async () => {
  const picker = gives({ choice: "{{ input == steps.pick.output ? 'a' : 'b' }}" });
  const lane = { type: "choice", picker, choices: { a: pay("{{input}}"), b: gives({ output: "no" }) } };
  service.model.script("ink", down, "pen");
  const spec = retried(llm("x", { name: "pick" }), { type: "map", over: ["pen", "ink"], chain: lane }, llm("x"));
  problem(await run(spec), "request_not_allowed");
  expect(ordered(service.api)).toEqual(["ink"]);
});

test("a fallback does not repeat a call that succeeded, and makes its own", async () => {
  service.model.script(down);
  ok(await run({ ...pipeline(pay("pen"), llm("x")), fallback: pipeline(pay("apology"), pay("pen")) }));
  expect(ordered(service.api)).toEqual(["pen", "apology"]);
});

test("a planner cannot reword an action that paid and then failed, and may go on once it has completed it", async () => {
  const tool = pipeline(pay(), llm("x"));
  const plans = ["Order no. 7", "order 7", "order 8"].map((input) => plan(paying(input)));
  service.model.script(plan(paying("order 7")), down, plans[0], plans[1], "ok", plans[2], "ok", plan(), "Done.");
  const { outputs } = ok(await run(orchestrator({ pay: tool }, { max_retries: 5 })));
  expect(outputs.actions.map(({ error }) => error?.code)).toEqual([
    "model_failed",
    "request_not_allowed",
    undefined,
    undefined,
  ]);
  expect(ordered(service.api)).toEqual(["order 7", "order 8"]);
});

test("a planner may mend a call that its receiver turned down", async () => {
  service.api.answer(({ body }, response) => (body.includes("7") ? sendJson(response, 404, {}) : {}));
  service.model.script(plan(paying("order 7")), lastPlan(paying("order 8")), "Done.");
  ok(await run(orchestrator({ pay: pay() })));
  expect(ordered(service.api)).toEqual(["order 7", "order 8"]);
});

test("a refused call stays refused when the run is executed again", async () => {
  const desk = orchestrator({ pay: pay() }, { max_attempts: 2, max_final_answer_execute_retries: 1 });
  service.model.script(
    lastPlan(paying("order 7")),
    down,
    plan(paying("Order no. 7")),
    lastPlan(paying("order 7")),
    "Done.",
  );
  const { id } = ok(await run(pipeline(desk, ask())));
  expect((await approve(service, id)).status).toBe("succeeded");
  expect(ordered(service.api)).toEqual(["order 7"]);
});
