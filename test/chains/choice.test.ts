import { describe, expect, test } from "vitest";
import { labelMatcher } from "../../src/chains/kinds/choice/match-label.js";
import { gives, ok, problem, textOf } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const { run, check, stream, define, chat } = service;
const desk = (more) => ({
  type: "choice",
  choices: {
    billing: gives({ output: "to billing" }, { description: "Invoices" }),
    refund: gives({ output: "to refunds" }),
  },
  ...more,
});

describe("a choice matches a label", () => {
  const match = labelMatcher(["billing", "Refund", "C", "C#", "C++", "yes", "Yes", "step: two"]);

  test.each([
    ["billing", "billing"],
    [' "BILLING". ', "billing"],
    ["**refund**", "Refund"],
    ["`refund`!", "Refund"],
    ["## Refund", "Refund"],
    ["<b>refund</b>", "Refund"],
    ["The best category is: **Billing**.", "billing"],
    ["类别：refund。", "Refund"],
    ["c#", "C#"],
    ["c++.", "C++"],
    ["Yes", "Yes"],
    ["Answer: Step: two", "step: two"],
  ])("%j is %j", (choice, label) => expect(match(choice)).toBe(label));

  test.each(["not billing", "billing or refund", "billing: no", "bill", "", "YES", "-billing"])(
    "%j is none",
    (choice) => expect(match(choice)).toBeUndefined(),
  );
});

test("the built-in picker is held to the labels, and the branch streams", async () => {
  service.model.script({ choice: "talk" }, "Hello there.");
  const spec = {
    type: "choice",
    instructions: "Prefer {{taste}}.",
    choices: { quiet: gives({ output: "" }), talk: { type: "llm" } },
  };
  const events = await stream(spec, { input: "hi", taste: "talk" });
  expect([textOf(events), events.at(-1).data.run.outputs]).toEqual([
    "Hello there.",
    { choice: "talk", output: "Hello there." },
  ]);
  const [pick] = service.model.calls;
  expect(pick.body.response_format.json_schema.schema.properties.choice.enum).toEqual(["quiet", "talk"]);
  expect([pick.text.includes("Prefer talk."), pick.body.max_tokens]).toEqual([true, undefined]);
});

test("the built-in picker is asked once more, and then the default or an error follows", async () => {
  service.model.script("hmm", "Refund", "hmm", "weather", "hmm", "not billing");
  expect(ok(await run(desk(), { input: "x" })).text).toBe("to refunds");
  expect(ok(await run(desk({ default: "refund" }), { input: "x" })).outputs.choice).toBe("refund");
  expect(problem(await run(desk(), { input: "x" }), "unknown_choice").detail).toMatch(
    /"not billing".*\["billing","refund"\]/,
  );
});

test("the built-in picker sees the history as quoted text, not as its own turns", async () => {
  const name = await define(desk());
  service.model.always({ choice: "billing" });
  const { conversation_id } = ok(await chat(name, "first"));
  ok(await chat(name, "second", { conversation_id }));
  const { messages } = service.model.calls[1].body;
  expect(messages.map(({ role }) => role)).toEqual(["system", "user"]);
  expect(messages[1].content).toContain('User: "first"\nAssistant: "to billing"');
});

test("a picker without the choice_key has its main output renamed, and is not asked twice", async () => {
  service.model.script("Billing.", "nonsense");
  const spec = desk({ choice_key: "route", picker: { type: "llm", prompt: "{{oxford(choices)}}?" } });
  expect(ok(await run(spec)).outputs).toEqual({ route: "billing", output: "to billing" });
  expect(service.model.calls[0].text).toBe("billing or refund?");
  problem(await run(spec), "unknown_choice");
});

test("a choice that is not text is matched as its JSON", async () => {
  const spec = {
    type: "choice",
    picker: gives({ choice: "{{n > 1}}" }),
    choices: { true: gives({ output: "many" }), false: gives({ output: "few" }) },
  };
  expect(ok(await run(spec, { n: 2 })).outputs).toEqual({ choice: "true", output: "many" });
});

test("outputs are the label, the set-aside, the picker's and the branch's; a later one wins, but the label stays", async () => {
  const spec = {
    type: "choice",
    picker: gives({ choice: "a", aside: "kept", note: "picker's", level: 1 }),
    ignore_keys: ["aside"],
    emit_io_info: true,
    choices: { a: gives({ choice: "mine", note: "{{note}} and branch's", sawAside: "{{has(aside)}}" }) },
  };
  const given = { choice: "mine", note: "picker's and branch's", sawAside: false };
  const result = ok(await run(spec));
  expect(result.outputs).toEqual({
    ...given,
    choice: "a",
    aside: "kept",
    level: 1,
    choice_inputs: { note: "picker's" },
    choice_outputs: given,
  });
  expect(JSON.parse(result.text)).toEqual(given);
});

test("prep_picker_output replaces the picker's outputs for the labels that it names", async () => {
  const spec = {
    type: "choice",
    picker: gives({ choice: "{{way}}", note: "n" }),
    prep_picker_output: { a: { ticket: { by: "{{choice}}", about: "{{note}}", from: "{{who}}" } } },
    choices: { a: gives({ output: "{{ticket.by}}" }), b: gives({ output: "{{note}}" }) },
  };
  expect(ok(await run(spec, { way: "a", who: "Ada" })).outputs).toEqual({
    choice: "a",
    ticket: { by: "a", about: "n", from: "Ada" },
    output: "a",
  });
  expect(ok(await run(spec, { way: "b" })).outputs).toEqual({ choice: "b", note: "n", output: "n" });
  expect(problem(await run(spec, { way: "a" }), "missing_input").detail).toContain("who");
});

test("strict refuses a picker output that a branch does not take", async () => {
  const spec = {
    type: "choice",
    strict: true,
    picker: gives({ choice: "a", note: "n" }),
    choices: { a: gives({ output: "{{note}}" }), "b/c": gives({ output: "x" }) },
  };
  expect((await check(spec)).errors).toMatchObject([{ path: "/choices/b~1c", code: "extra_input" }]);
  expect((await check({ ...spec, prep_picker_output: { "b/c": {} } })).valid).toBe(true);
});

test("an input that only some branches need is missing only when one of them is chosen", async () => {
  const spec = {
    type: "choice",
    picker: gives({ choice: "{{way}}" }),
    choices: { a: gives({ output: "{{extra}}" }), b: gives({ output: "fine" }) },
  };
  expect(ok(await run(spec, { way: "b" })).text).toBe("fine");
  expect(problem(await run(spec, { way: "a" }), "missing_input").path).toBe("/a");
});

test("labels that the spec names must exist", async () => {
  const { errors } = await check(desk({ default: "refunds", prep_picker_output: { biling: {} } }));
  expect(errors.map(({ path, message }) => [path, message.split("Did you mean ")[1]])).toEqual([
    ["/default", '"refund"?'],
    ["/prep_picker_output/biling", '"billing"?'],
  ]);
});

describe("a choice from tools", () => {
  const tools = { shout: gives({ output: "{{words.upperAscii()}}" }), count: gives({ output: "{{size(input)}}" }) };

  test("gives the built-in picker's action_input to the tool's main input", async () => {
    service.model.script({ choice: "shout", action_input: "hey" });
    const result = ok(await run({ type: "choice", tools }, { input: "Shout hey" }));
    expect([result.outputs, result.text]).toEqual([
      { choice: "shout", action_input: "hey", action_result: "HEY" },
      "HEY",
    ]);
  });

  test("takes the caller's action_input where the picker writes none", async () => {
    const spec = { type: "choice", tools, picker: gives({ choice: "count" }) };
    expect((await check(spec)).input_schema.required).toEqual(["action_input"]);
    expect(ok(await run(spec, { action_input: "four" })).outputs).toEqual({ choice: "count", action_result: 4 });
  });

  test("never gives a tool the question in place of an action_input that nobody wrote", async () => {
    service.model.always("count");
    expect(problem(await run({ type: "choice", tools }, { input: "How long is four?" }), "missing_input").path).toBe(
      "/count",
    );
  });
});
