import { expect, test } from "vitest";
import { vote } from "../../src/chains/kinds/comparison/vote.js";
import { gives, ok, problem, textOf, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const { run, stream, check } = service;
const comparison = (more) => ({ type: "comparison", signature: "question -> answer", ...more });
const attempt = (answer, rationale = `It is ${answer}.`) => ({ rationale, answer });
const sky = { question: "Colour of the sky?" };

test.each([
  [["a", "B.", "b"], 1],
  [["15", "1.5", "1.5."], 1],
  [["3", "-3", "-3"], 1],
  [["x", "y", "y", "x"], 0],
  [["?", "!", "!"], 1],
  [
    [
      [1, 2],
      [2, 1],
      [2, 1],
    ],
    1,
  ],
])("the vote among %j goes to the one at %i", (answers, winner) => expect(vote(answers)).toBe(winner));

test("attempts are sampled by separate, concurrent calls, and one more call weighs them whole", async () => {
  const together = (reply) => async () => (await until(() => service.model.calls.length >= 3)) && reply;
  service.model.script(
    together(attempt("blue", "Line one.\nLine two.")),
    together(attempt("red")),
    together(attempt("blue")),
    attempt("azure", "Weighed."),
  );
  const events = await stream(comparison({ instructions: "Be exact." }), sky);
  const { outputs, usage } = events.at(-1).data.run;
  expect([textOf(events), outputs.rationale, outputs.attempts.length, usage.model_calls]).toEqual([
    "azure",
    "Weighed.",
    3,
    4,
  ]);
  expect(service.model.calls[3].text).toContain("Line one.\nLine two.");
  for (const { body, text } of service.model.calls)
    expect([body.temperature, body.n, text.includes("Be exact.")]).toEqual([0.7, undefined, true]);
});

test("a judge's pick is returned unchanged, and a number out of range is sent back", async () => {
  service.model.script({ rationale: "r", best: 3 }, { rationale: "The second.", best: 2 });
  const completions = [attempt("red"), { reasoning: "Rayleigh.", answer: "Blue!" }];
  expect(ok(await run(comparison({ strategy: "judge" }), { ...sky, completions })).outputs).toEqual({
    rationale: "The second.",
    answer: "Blue!",
    attempts: [attempt("red"), attempt("Blue!", "Rayleigh.")],
  });
});

test("a vote over given attempts makes no call", async () => {
  const completions = [attempt("red"), attempt("Blue."), attempt("blue")];
  expect(ok(await run(comparison({ strategy: "vote" }), { ...sky, completions })).text).toBe("Blue.");
});

test("a given attempt that lacks the answer is refused with its place", async () => {
  const { detail } = problem(
    await run(comparison(), { ...sky, completions: [attempt("red"), { rationale: "r" }] }),
    "invalid_input",
  );
  expect(detail).toMatch(/at \/1 .*"answer" is missing/);
});

test("candidates are any chains, and a main output stands in for the answer", async () => {
  service.model.script("7");
  const candidates = [
    { type: "llm" },
    gives({ answer: 7, rationale: "Counted." }),
    gives({ output: "eight" }),
    gives({ answer: 8 }),
  ];
  const { outputs } = ok(
    await run(comparison({ signature: "question -> answer: int", strategy: "vote", candidates }), sky),
  );
  expect(outputs.attempts).toEqual([attempt(7, ""), attempt(7, "Counted."), attempt(8, "")]);
  expect([outputs.answer, service.model.calls[0].text]).toEqual([7, "question: Colour of the sky?"]);
});

test("failed attempts are dropped down to min_attempts", async () => {
  service.model.script(errorReply(400, "no"), attempt("blue"), attempt("blue"));
  expect(ok(await run(comparison({ strategy: "vote" }), sky)).outputs.attempts).toHaveLength(2);
  service.model.always(errorReply(400, "never"));
  expect(problem(await run(comparison({ strategy: "vote" }), sky), "model_failed").detail).toMatch(
    /Fewer than 2 of the 3.*never/,
  );
});

test("`inputs` and `outputs` serve as a signature, with their descriptions shown", async () => {
  service.model.always({ rationale: "r", grade: 4 });
  const spec = {
    type: "comparison",
    attempts: 1,
    inputs: { essay: { description: "A pupil's work" } },
    outputs: { grade: { type: "integer", description: "1 to 6" } },
  };
  const result = ok(await run(spec, { essay: "Cats." }));
  expect([result.text, Object.keys(result.outputs)]).toEqual(["4", ["rationale", "grade", "attempts"]]);
  expect(service.model.calls[0].text).toMatch(/1 to 6[\s\S]*essay \(A pupil's work\): Cats\./);
});

test("the bound counts every attempt, the decision, and their repairs", async () => {
  expect((await check(comparison({ attempts: 4 }))).max_model_calls).toBe(10);
  expect((await check(comparison({ strategy: "vote" }))).max_model_calls).toBe(6);
  expect((await check(comparison({ min_attempts: 4 }))).errors).toMatchObject([{ path: "/min_attempts" }]);
});
