import { describe, expect, test } from "vitest";
import { ok } from "../support/client.js";
import { exampleOf } from "../support/examples.js";
import { useService } from "../support/service.js";
import { act, keysIn, lastPlan, plan } from "./plans.js";

const key = "search-key-0123456789";

const service = useService(({ api }) => ({
  env: { SERPAPI_KEY: key },
  file: {
    ...exampleOf("python-or-terminal/chainyard").spec,
    credentials: { search: { ...exampleOf("research-assistant/chainyard").spec.credentials.search, origin: api.url } },
  },
}));

test("the research assistant searches with its key in the query, reads a page, and shows the key to nobody", async () => {
  const { api, model } = service;
  const link = `${api.url}/albatross`;
  api.answer(({ path, query }, response) =>
    path === "/search.json"
      ? { organic_results: [{ title: `Found with ${query.api_key}`, link }] }
      : response.writeHead(200, { "content-type": "text/html" }).end("<h1>Birds</h1><p>It dives one metre.</p>"),
  );
  model.script(
    plan(act("a", "search", { query: "albatross dive" })),
    lastPlan(act("b", "read_page", { url: link })),
    "One metre.",
  );
  const run = ok(await service.run(exampleOf("research-assistant/research-assistant").spec, { input: "How deep?" }));
  expect(api.requests.map(({ query }) => query)).toEqual([{ engine: "google", q: "albatross dive", api_key: key }, {}]);
  expect([model.calls[1].text.includes(link), model.calls[2].text.includes("It dives one metre.")]).toEqual([
    true,
    true,
  ]);
  expect(JSON.stringify([run, model.calls, await service.steps(run.id)])).not.toContain(key);
});

test("the health assistant asks which month, then passes its rows to the analysis without showing them", async () => {
  const { model } = service;
  const name = await service.define(exampleOf("health-assistant").spec);
  const vars = { patient: "p-17" };
  model.script(plan(act("q", "ask_user", { question: "Which month?" })));
  const { text, conversation_id } = ok(await service.chat(name, "How did I sleep?", { vars }));
  expect(text).toBe("Which month?");

  const analyse = (call) => lastPlan(act("b", "analyse_sleep", { rows: keysIn(call)[0] }));
  model.script(plan(act("a", "sleep_records", { month: "2025-03", patient: "p-18" })), analyse, "Well enough.");
  const [records, analysis] = ok(await service.chat(name, "March 2025", { vars, conversation_id })).outputs.actions;
  expect(records.outputs.output[30]).toMatchObject({ patient: "p-17", date: "2025-03-31" });
  expect(analysis.outputs).toMatchObject({ nights: 31, average_hours: expect.closeTo(7, 0) });
  expect(model.calls.map((call) => call.text).join()).not.toMatch(/minutes_asleep|p-17/);
});

describe("the choice between Python and a terminal", () => {
  const run = async (inputs) => ok(await service.run(exampleOf("python-or-terminal/python-or-terminal").spec, inputs));

  test.each([
    ["Python REPL", "print(2 ** 16)"],
    ["Terminal", "echo $((1 << 16))"],
  ])("gives %s what the picker wrote", async (choice, action_input) => {
    service.model.script({ choice, action_input });
    expect(await run({ input: "What is 2 to the 16th?" })).toMatchObject({
      text: "65536\n",
      outputs: { choice, action_result: "65536\n" },
    });
    expect(service.model.calls[0].text).toContain("Runs shell commands");
  });

  test("gives it the caller's action_input where the picker wrote none", async () => {
    service.model.script({ choice: "Python REPL" });
    expect((await run({ input: "Use Python", action_input: "print(2 ** 16)" })).text).toBe("65536\n");
  });
});
