import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeEach, expect, test } from "vitest";
import { evaluate } from "../../src/index.js";
import { chainyard, folderWith, ref } from "../cli/command-line.js";
import { gives, until } from "../support/client.js";
import { exampleOf, examplesFolder } from "../support/examples.js";
import { errorReply, startModelServer } from "../support/model-server.js";
import { numbered, question, rightAnswer } from "./batching.js";

const model = await startModelServer();
beforeEach(() => model.reset());
afterAll(() => model.close());

const env = { OPENAI_BASE_URL: model.url, CHAINYARD_MODEL: "scripted" };
const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function inFolder(files) {
  const cwd = folderWith({ "cases.json": numbered(10), "chain.json": { type: "llm" }, ...files });
  return {
    run: (args) => chainyard(args.split(" "), { cwd, env }),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
  };
}

test("eval shows scores, intervals and the worst cases, and fails below --min-score", async () => {
  model.always((call) => (question(call) === "q3" ? "<wrong>" : rightAnswer(call)));
  const { run, read } = inFolder({
    "short.json": ref("rule"),
    "rule.json": gives({ score: "{{ size(output) < 9 }}" }),
  });
  const { code, stdout, stderr } = await run(
    "eval chain.json cases.json --scorer match --scorer short.json --min-score 0.95 --junit junit.xml",
  );
  expect(stdout).toMatch(/match +0\.900 +0\.574 to 1\.000 +10 cases\nshort +1\.000/);
  expect(stdout).toContain('c3: q3\n    match 0: Expected "a3", and got "<wrong>".');
  expect(stdout).toContain("10 cases: 10 succeeded, 0 failed. 10 model calls, 100 tokens in and 50 out");
  expect([code, stderr]).toEqual([1, 'error: "match" is 0.900, below --min-score 0.95.\n']);
  expect(read("junit.xml")).toMatch(/tests="10" failures="1".*name="c3"><failure message="[^"<>]*&#60;wrong&#62;/s);
});

test("the cases that a scorer failed on do not help it reach --min-score", async () => {
  model.always(rightAnswer);
  const { run } = inFolder({ "judge.json": gives({ score: "{{ output == 'a3' ? 'true' : 'unsure' }}" }) });
  const { code, stderr } = await run("eval chain.json cases.json --scorer judge.json --min-score 0.5");
  const complaint = 'error: "judge" is 0.100 with 0 for the 9 cases that it failed on, below --min-score 0.5.\n';
  expect([code, stderr]).toEqual([1, complaint]);
});

test("against a baseline it pays only for what changed, and fails only on a regression beyond chance", async () => {
  const twoSteps = (prompt) => ({ type: "pipeline", steps: [{ type: "llm" }, { type: "llm", prompt }] });
  model.always((call) => (/^bad|^unlucky a1/.test(question(call)) ? "wrong" : rightAnswer(call).split(" ").at(-1)));
  const { run } = inFolder(
    Object.fromEntries(["old", "unlucky", "bad"].map((name) => [`${name}.json`, twoSteps(`${name} {{input}}`)])),
  );
  expect((await run("eval old.json cases.json --out last.jsonl")).code).toBe(0);
  const unlucky = await run("eval unlucky.json cases.json --baseline last.jsonl --out last.jsonl --json");
  expect([unlucky.code, unlucky.json.comparison.match.worse, model.calls.length]).toEqual([0, 1, 30]);
  const bad = await run("eval bad.json cases.json --baseline last.jsonl");
  expect([bad.code, model.calls.length, bad.stdout]).toEqual([
    1,
    40,
    expect.stringContaining("0 better, 9 worse: a regression"),
  ]);
}, 60_000);

test.each([
  ["eval chain.json bad.csv", 2, /bad\.csv: The case at line 3 /],
  ["eval chain.json lacking.csv", 1, /case "2" at line 3: The input "input" is required/],
  ["eval chain.json unlabelled.csv", 2, /No case has "expected"/],
  ["eval chain.json cases.json --out missing/results.jsonl", 2, /cannot be written/],
  ["eval chain.json cases.json --baseline cases.json", 2, /cases\.json is not the JSON Lines/],
  ["batch chain.json cases.json --replace /pay=chain.json", 2, /"\/pay", which the chain does not have/],
])("%s is refused before any call", async (args, exit, complaint) => {
  const { run } = inFolder({
    "bad.csv": "input,expected\na,b\nc,d,e\n",
    "lacking.csv": "input,expected\na,b\n,d\n",
    "unlabelled.csv": "input\na\n",
  });
  const { code, stderr } = await run(args);
  expect([code, stderr, model.calls]).toEqual([exit, expect.stringMatching(complaint), []]);
});

test("batch writes each case's result, and fails if a case does", async () => {
  model.always((call, response) => (question(call) === "b" ? errorReply(400)(call, response) : "done"));
  const { code, stdout } = await inFolder({ "work.csv": "input\na\nb\n" }).run("batch chain.json work.csv");
  expect([code, linesOf(stdout)]).toMatchObject([1, [{ text: "done" }, { error: { code: "model_failed" } }]]);
});

test("Ctrl-C keeps the results so far", async () => {
  model.always((call) => (question(call) === "q0" ? "a0" : undefined));
  const { run, read } = inFolder({});
  const running = run("batch chain.json cases.json --concurrency 1 --out results.csv");
  await until(() => model.calls.length === 2);
  running.child.kill("SIGINT");
  expect((await running).code).toBe(130);
  const statuses = parse(read("results.csv"), { columns: true, bom: true }).map(({ status }) => status);
  expect(statuses).toEqual(["succeeded", ...Array(9).fill("cancelled")]);
});

test("the example ticket-router is measured on tickets.csv, in which each queue has a sixth of the cases", async () => {
  expect(Object.keys(exampleOf("ticket-router").spec.choices)).toHaveLength(6);
  model.always({ choice: "faulty" });
  const { code, json } = await chainyard(["eval", "ticket-router.yaml", "tickets.csv", "--json"], {
    cwd: examplesFolder,
    env,
  });
  expect([code, json.scores.match]).toMatchObject([0, { mean: expect.closeTo(1 / 6), count: 120 }]);
});

test("the library evaluates with a function for a model, and compares with an earlier evaluation", async () => {
  const options = { env: {}, chains: { ask: { type: "llm" } } };
  const before = await evaluate(ref("ask"), numbered(3), { ...options, model: () => "a0" });
  const file = join(folderWith({ "cases.json": numbered(3) }), "cases.json");
  const after = await evaluate(ref("ask"), file, {
    ...options,
    baseline: before,
    model: ({ messages }) => messages[0].content.replace("q", "a"),
  });
  expect(before.results.map(({ scores }) => scores.match.score)).toEqual([1, 0, 0]);
  expect(after).toMatchObject({ scores: { match: { mean: 1 } }, comparison: { match: { better: 2, worse: 0 } } });
  await expect(evaluate(ref("ask"), file, { ...options, concurrency: 0 })).rejects.toThrow(
    "/concurrency must be at least 1",
  );
});

test("optimize writes a spec that eval finds better, and never over its inputs", async () => {
  model.always({ choice: "delivery" });
  const kinds = ["broken,faulty", "charged,payment", "password,account"];
  const tickets = Array.from({ length: 60 }, (_, n) => `Ticket ${n}: ${kinds[n % 3]}`);
  const { run, read } = inFolder({
    "router.json": exampleOf("ticket-router").spec,
    "tickets.csv": ["input,expected", ...tickets].join("\n"),
  });
  expect((await run("optimize router.json tickets.csv --out router.json")).stderr).toContain("one of the inputs");
  const { code, stdout } = await run("optimize router.json tickets.csv --out better.yaml --max-calls 60");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/chosen.*before +0\.\d+.*after.*--dataset tickets=tickets.csv.*words only/s),
  ]);
  expect(model.calls.length).toBeLessThanOrEqual(60);
  expect(read("better.yaml")).toMatch(/by: examples.*dataset: tickets\n/s);
  expect((await run("eval better.yaml tickets.csv --min-score 0.9")).code).toBe(0);
}, 120_000);
