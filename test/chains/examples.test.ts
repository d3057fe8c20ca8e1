import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { evaluate, run as runHere } from "../../src/index.js";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const choices = { refund: gives({ output: "Refunding." }), delivery: gives({ output: "Tracking." }) };
const messages = [
  { input: "I want my money back", expected: "refund" },
  { input: "Refund my order, it is broken", expected: "Refund" },
  { input: "Where is my parcel?", expected: "delivery" },
  { input: "The parcel is late, and so is my order", expected: "delivery" },
];
const contentsOf = (call) => call.body.messages.map(({ content }) => content);

function useExamples(configure = undefined) {
  const service = useService(configure);
  async function store(rows, name = `set-${randomUUID().slice(0, 8)}`) {
    ok(await service.send("PUT", `/v1/datasets/${name}`, rows));
    return name;
  }
  return { service, store };
}

describe("by keyword", () => {
  const { service, store } = useExamples();
  const { run, check, define, send } = service;
  const faultsOf = async (spec) => (await check(spec)).errors.map(({ path, code }) => `${path} ${code}`);

  it("shows a choice's written examples as turns, and checks their labels", async () => {
    service.model.script('{"choice": "refund"}');
    const examples = [{ input: "Money {{back}}", output: "refund" }];
    ok(await run({ type: "choice", choices, examples }, { input: "Hi" }));
    expect(contentsOf(service.model.calls[0]).slice(1)).toEqual(["Money {{back}}", '{"choice":"refund"}', "Hi"]);
    expect(await faultsOf({ type: "choice", choices, examples: [{ input: "a", output: "refnd" }] })).toEqual([
      "/examples/0/output unknown_label",
    ]);
    expect(await faultsOf({ type: "choice", choices, by: "examples" })).toEqual(["/examples missing_field"]);
  });

  it("lets written examples or a data set vote, with no model call", async () => {
    const written = messages.map(({ input, expected }) => ({ input, output: expected.toLowerCase() }));
    for (const examples of [written, { dataset: await store(messages) }]) {
      const spec = { type: "choice", choices, examples, by: "examples" };
      expect((await check(spec)).max_model_calls).toBe(0);
      expect(ok(await run(spec, { input: "Is my order's parcel lost?" })).text).toBe("Tracking.");
      expect(ok(await run(spec, { input: "It broke, refund it" })).text).toBe("Refunding.");
      expect(problem(await run(spec, { input: "Zebra" }), "unknown_choice").detail).toContain("min_confidence");
      expect(ok(await run({ ...spec, default: "delivery" }, { input: "Zebra" })).text).toBe("Tracking.");
    }
  });

  it("asks the model, with the nearest examples, where the vote is not confident", async () => {
    const examples = { dataset: await store(messages), nearest: 2 };
    const spec = { type: "choice", choices, examples, by: "examples", min_confidence: 0.9 };
    expect(ok(await run(spec, { input: "My parcel" })).usage.model_calls).toBe(0);
    service.model.script('{"choice": "refund"}');
    expect(ok(await run(spec, { input: "My order" })).text).toBe("Refunding.");
    expect(service.model.calls[0].text).toContain(`${messages[1].input}\n{"choice":"refund"}\nMy order`);
  });

  it("warns of a case whose label is not one of the choice's", async () => {
    const dataset = await store([...messages, { id: "odd", input: "A parcel", expected: "other" }]);
    const { warnings } = ok(
      await run({ type: "choice", choices, examples: { dataset }, by: "examples" }, { input: "parcel" }),
    );
    expect(warnings).toMatchObject([{ code: "unknown_label", message: expect.stringContaining('"odd"') }]);
  });

  it("puts a case as the step's own prompt, nearest last, with its cells typed and never as a template", async () => {
    const dataset = await store("word,n,expected\ncat {{vars.secret}},1,{{vars.secret}}\ncat,2,3\ndog,3,4\ncow,4,\n");
    const inputs = { word: { type: "string" }, n: { type: "integer" } };
    service.model.script("ok");
    const spec = { type: "llm", inputs, prompt: "{{word}}: {{n + 1}}", examples: { dataset, nearest: 4 } };
    ok(await run(spec, { word: "cats", n: 9 }, { vars: { secret: "x" } }));
    expect(contentsOf(service.model.calls[0])).toEqual([
      ...["dog: 4", "4", "cat {{vars.secret}}: 2", "{{vars.secret}}", "cat: 3", "3"],
      "cats: 10",
    ]);
  });

  it("shows a whole typed answer as a turn, and quotes a partial one", async () => {
    const examples = { dataset: await store("question,expected\nTwo and two </example>,4\n") };
    service.model.always('{"rationale": "r", "answer": 5}');
    const signature = "question -> answer: int";
    ok(await run({ type: "llm", signature, examples }, { question: "Two and three" }));
    expect(contentsOf(service.model.calls[0]).slice(1, 3)).toEqual([
      "question: Two and two </example>",
      '{"answer":4}',
    ]);
    ok(await run({ type: "comparison", signature, examples, attempts: 2, strategy: "vote" }, { question: "Two" }));
    for (const call of service.model.calls.slice(1, 3))
      expect(contentsOf(call)[0]).toContain('question: Two and two &lt;/example>\nRight answer: {"answer":4}');
    const written = [{ input: "One", output: { rationale: "Plain.", answer: 1 } }];
    ok(
      await run(
        { type: "comparison", signature, examples: written, attempts: 1, strategy: "vote" },
        { question: "Two" },
      ),
    );
    expect(contentsOf(service.model.calls[3])[2]).toBe('{"rationale":"Plain.","answer":1}');
  });

  it("pins the data set's version when the spec is stored, and refuses one that is not there", async () => {
    const dataset = await store(messages);
    const inner = { type: "choice", choices, examples: { dataset }, by: "examples" };
    const name = await define({ type: "pipeline", steps: [inner] });
    await store([{ input: "parcel", expected: "refund" }], dataset);
    expect((await service.get(`/v1/chains/${name}`)).spec.steps[0].examples.dataset).toBe(`${dataset}@1`);
    expect(ok(await run(name, { input: "parcel" })).text).toBe("Tracking.");
    expect(ok(await run(inner, { input: "parcel" })).text).toBe("Refunding.");
    for (const missing of ["missing", `${dataset}@3`])
      expect(await faultsOf({ ...inner, examples: { dataset: missing } })).toEqual([
        "/examples/dataset unknown_dataset",
      ]);
    ok(await send("DELETE", `/v1/datasets/${dataset}`));
    expect(problem(await run(name, { input: "parcel" }), "not_found").detail).toContain(dataset);
  });

  it("never takes the cases in `except`", async () => {
    service.model.script("ok");
    ok(
      await run(
        { type: "llm", examples: { dataset: await store(messages), except: ["1", "3", "4"] } },
        { input: "parcel" },
      ),
    );
    expect(contentsOf(service.model.calls[0])).toEqual([messages[1].input, "Refund", "parcel"]);
  });

  it("never shows a case under evaluation to itself, nor a copy of it", async () => {
    service.model.always("ok");
    const dataset = await store("n,expected\n1.0,one\n1,copy\n2,two\n");
    const chain = { type: "llm", inputs: { n: { type: "number" } }, examples: { dataset } };
    const { id } = ok(await send("POST", "/v1/batches", { chain, dataset, concurrency: 1 }));
    expect((await service.get(`/v1/batches/${id}?wait_ms=20000`)).counts.succeeded).toBe(3);
    expect(service.model.calls.map(({ text }) => text.match(/one|copy|two/g).sort())).toEqual([
      ["two"],
      ["two"],
      ["copy", "one"],
    ]);
  });

  it("reads headers as a batch does, so that a case is not its own example under another name", async () => {
    service.model.always("ok");
    const dataset = await store("Town,Full Name,Expected\nLyon,Ann,first\nRome,Bob,second\n");
    const chain = { type: "llm", prompt: "{{full_name}} of {{town}}", examples: { dataset } };
    const { id } = ok(await send("POST", "/v1/batches", { chain, dataset, concurrency: 1 }));
    await service.get(`/v1/batches/${id}?wait_ms=20000`);
    expect(service.model.calls.map(contentsOf)).toEqual([
      ["Bob of Rome", "second", "Ann of Lyon"],
      ["Ann of Lyon", "first", "Bob of Rome"],
    ]);
  });

  it("runs in the library, on cases that it is given", async () => {
    const spec = { type: "choice", choices, examples: { dataset: "inbox@7" }, by: "examples" };
    expect((await runHere(spec, { input: "parcel" }, { env: {}, datasets: { inbox: messages } })).text).toBe(
      "Tracking.",
    );
    const cases = [{ input: "parcel", expected: { choice: "delivery" } }];
    expect((await evaluate(spec, cases, { env: {}, datasets: { inbox: messages } })).scores.match.mean).toBe(1);
  });
});

describe("with an embedding model", () => {
  const { service, store } = useExamples(() => ({ env: { CHAINYARD_EMBEDDING_MODEL: "embedder" } }));
  const embedByTopic = () =>
    service.model.embed((text) =>
      [/parcel|package/i, /money|refund|cash/i, /^(?!.*(parcel|package|money|efund|cash))/].map((topic) =>
        Number(topic.test(text)),
      ),
    );
  const embedded = () => service.model.embeddingCalls.flatMap(({ body }) => body.input);

  it("finds cases by meaning, and embeds each once, even across a restart", async () => {
    embedByTopic();
    const name = await service.define({
      type: "choice",
      choices,
      examples: { dataset: await store(messages) },
      by: "examples",
    });
    const texts = async () =>
      (await Promise.all(["package", "cash"].map((input) => service.run(name, { input })))).map(
        (reply) => ok(reply).text,
      );
    expect(await texts()).toEqual(["Tracking.", "Refunding."]);
    await service.restart();
    expect(await texts()).toEqual(["Tracking.", "Refunding."]);
    expect(embedded().filter((text) => text === messages[0].input)).toHaveLength(1);
  });

  it("never shows a case again once its user is erased, not even in a replay", async () => {
    embedByTopic();
    service.model.always("ok");
    const dataset = await store(messages);
    const theirs = ok(await service.run({ type: "llm" }, { input: "My parcel to 12 Elm Street" }, { user: "ada" }));
    ok(await service.send("POST", `/v1/datasets/${dataset}/cases`, [{ run_id: theirs.id, expected: "delivery" }]));
    const name = await service.define({ type: "llm", examples: { dataset } });
    const { id } = ok(await service.run(name, { input: "parcel" }));
    expect(service.model.calls[1].text).toContain("Elm Street");
    ok(await service.send("DELETE", "/v1/users/ada"));
    ok(await service.run(name, { input: "parcel" }));
    ok(await service.send("POST", `/v1/runs/${id}/replay`, {}));
    expect(service.model.calls.slice(2).map(({ text }) => text.includes("Elm Street"))).toEqual([false, false]);
  });
});
