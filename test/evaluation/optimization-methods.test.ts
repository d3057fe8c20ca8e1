import { describe, expect, test } from "vitest";
import { asLiteral, withPlaceholdersOf } from "../../src/service/optimizations/template-text.js";
import { gives, ok } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { question } from "./batching.js";
import { bracketed, imitate, isTeacher, optimizationsOf } from "./optimizing.js";

const service = useService();
const optimizations = optimizationsOf(service);
const llm = { type: "llm" };
const answered = (expected, count = 12) => bracketed(count).map(({ inputs }) => ({ inputs, expected }));
const schemaOf = (call) => call.body.response_format?.json_schema?.schema.properties ?? {};
const router = { type: "choice", choices: { a: gives({ output: "a" }), b: gives({ output: "b" }) } };

/** A chain of each kind, and a model that gives `answer` wherever that kind takes its answer from. */
async function chainOf(kind) {
  const knowledge = "notes";
  ok(await service.send("PUT", `/v1/knowledge/${knowledge}`, {}));
  return {
    llm,
    typed: { type: "llm", signature: "input -> output" },
    comparison: { type: "comparison", strategy: "vote", attempts: 1 },
    retrieval_qa: { type: "retrieval_qa", knowledge: [knowledge] },
    api: { type: "api", api_docs: `GET ${service.api.url}/things`, base_url: service.api.url },
    orchestrator: { type: "orchestrator", tools: { look: gives({ output: "x" }) } },
    ref: { type: "pipeline", steps: [{ type: "ref", chain: await service.define(llm) }] },
    map: {
      type: "pipeline",
      steps: [{ type: "map", over: ["{{input}}"], chain: llm }, gives({ output: "{{input[0]}}" })],
    },
  }[kind];
}

function replyWith(call, answer) {
  const fields = schemaOf(call);
  if (fields.url) return { method: "GET", url: `${service.api.url}/things` };
  if (fields.actions) return { thought: "Nothing to do.", actions: [], done: true };
  return fields.output ? { ...(fields.rationale && { rationale: "So." }), output: answer } : answer;
}

describe.each(["llm", "typed", "comparison", "retrieval_qa", "api", "orchestrator", "ref", "map"])("%s", (kind) => {
  const wanted = "BANANA {{ vars.secret }}";
  const knowing = (call) => replyWith(call, call.text.includes(wanted) ? wanted : "pear");

  test.each(["examples", "instructions"])("learns by %s, and a case's braces stay text", async (method) => {
    service.model.always((call) => (isTeacher(call) ? `Always answer ${wanted}` : knowing(call)));
    const chain = await chainOf(kind);
    const { spec, before, after } = await optimizations.run({ chain, cases: answered(wanted), methods: [method] });
    expect([before.mean, after.mean]).toEqual([0, 1]);
    const [was, is] = [
      ok(await service.send("POST", "/v1/check", chain)),
      ok(await service.send("POST", "/v1/check", spec)),
    ];
    expect([is.input_schema, is.output_schema]).toEqual([was.input_schema, was.output_schema]);
    expect(service.model.calls.some(isTeacher)).toBe(method === "instructions");
  });
});

test("a choice lets the nearest examples vote where they do better than the model", async () => {
  service.model.always({ choice: "a" });
  const cases = Array.from({ length: 24 }, (_, n) => ({
    input: `${n % 2 ? "red" : "blue"} ${n}`,
    expected: "ab"[n % 2],
  }));
  const { spec, after } = await optimizations.run({ chain: router, dataset: "colours", cases });
  expect(spec).toEqual({
    ...router,
    by: "examples",
    min_confidence: 0,
    examples: { dataset: "colours@1", nearest: 5 },
  });
  expect([after.mean, after.usage.model_calls]).toEqual([1, 0]);
});

test("an inner step with no expected output learns from the traces of the cases that scored well", async () => {
  service.model.always((call) => {
    const [, step, word] = /^(\w+) (.*)/.exec(question(call)) ?? [];
    const isLucky = /[05-9]\.$/.test(word);
    if (step === "Mark") return isLucky || call.text.includes("#") ? `#${word}` : word;
    return word.startsWith("#") ? `<<${word.slice(1)}>>` : "unmarked";
  });
  const steps = ["Mark", "Wrap"].map((name) => ({ type: "llm", name, prompt: `${name} {{input}}` }));
  const { spec, before, after } = await optimizations.run({
    chain: { type: "pipeline", steps },
    cases: bracketed(24),
    methods: ["examples"],
  });
  expect([before.mean < 1, after.mean]).toEqual([true, 1]);
  for (const { input, output } of spec.steps[0].examples) expect(output).toBe(input.replace("Mark ", "#"));
});

test("the teacher reads the scorer's reasons, and builds one rewrite on another", async () => {
  const rules = ["RULE-EVEN", "RULE-ODD"];
  service.model.always((call) => {
    const known = rules.filter((rule) => call.text.includes(rule));
    if (!isTeacher(call)) return known.join(" ") || "nothing";
    const had = known.filter((rule) => call.text.split("<case>")[0].includes(rule));
    return `\`\`\`\nFollow ${[...had, known.find((rule) => !had.includes(rule))].join(" ")}\n\`\`\``;
  });
  const cases = Array.from({ length: 24 }, (_, n) => ({ input: `q${n}`, tone: "dry", rule: rules[n % 2] }));
  const { spec, after, trials } = await optimizations.run({
    chain: { type: "llm", system: "Be brief.\nYour tone is {{ tone }}." },
    cases,
    scorers: { rule: gives({ score: "{{ output.contains(rule) }}", reason: "It broke {{rule}}" }) },
    methods: ["instructions"],
    teacher: "large",
  });
  expect([after.mean, trials.at(-1).parent > 0]).toEqual([1, true]);
  expect(spec.system).toMatch(/^Follow RULE-\w+ RULE-\w+\n\nYour tone is \{\{ tone \}\}\.$/);
  for (const call of service.model.calls) expect(call.body.model === "large").toBe(isTeacher(call));
});

describe("a perfect score on a few validation cases", () => {
  const cases = bracketed(90);
  /** A model whose first examples teach it only the cases that it has been asked by then. */
  function luckyAtFirst() {
    const easy = new Set();
    service.model.always((call) => {
      const examples = call.text.split("<<").length - 1;
      if (examples === 0) easy.add(question(call));
      return examples > 4 || easy.has(question(call)) ? imitate(call) : "wrong";
    });
  }

  test("is put to more of them, and the search goes on if one is missed", async () => {
    luckyAtFirst();
    const { trials } = await optimizations.run({
      chain: llm,
      cases,
      methods: ["examples"],
      budget: { max_model_calls: 200 },
    });
    expect(trials.slice(0, 3)).toMatchObject([
      { cases: 19 },
      { cases: 30, outcome: "scored" },
      { cases: 30, score: 1, outcome: "chosen" },
    ]);
  });

  test("is warned of where there are no more, and the held-out cases score less", async () => {
    service.model.always(imitate);
    const request = { chain: llm, cases: bracketed(12) };
    const [{ inputs }] = await optimizations.heldOutOf(await optimizations.run(request));
    service.model.always((call) => (question(call) === inputs.input ? "wrong" : imitate(call)));
    const { warnings } = await optimizations.run(request);
    expect(warnings).toMatchObject([{ code: "too_few_cases", message: expect.stringMatching(/only 4 .* more cases/) }]);
  });
});

test("a teacher that fails is a warning, and leaves the original", async () => {
  service.model.always((call) => (isTeacher(call) ? errorReply(400, "No such model.") : imitate(call)));
  const done = await optimizations.run({ chain: llm, cases: bracketed(12), methods: ["instructions"] });
  expect(done).toMatchObject({ status: "succeeded", spec: llm, warnings: [{ message: /No such model/ }] });
});

test.each(["{{x}}", "{{{ a }}}", "{{ '{{' }}", "open {{", "ends {"])("%j stays text in a template", async (text) => {
  const rendered = async (output) => ok(await service.run(gives({ output }), { tone: "dry" })).text;
  expect(await rendered(`>${asLiteral(text)}{{tone}}`)).toBe(`>${text}dry`);
  expect(await rendered(withPlaceholdersOf("Be {{tone}}", `>${text}{{tone}} {{tone}}`))).toBe(`>${text}dry {{tone}}`);
});
