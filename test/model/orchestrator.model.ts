import { afterAll, expect, test } from "vitest";
import { gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { startLlamaServer } from "./real-models.js";

const tries = Number(process.env.CHAINYARD_TEST_TRIES || 1);
const llama = await startLlamaServer();
const service = useService(() => ({
  env: { OPENAI_BASE_URL: llama.url },
  file: { limits: { first_token_ms: 600_000, run_ms: 1_200_000 } },
}));
afterAll(() => llama.close());

// Neither a person's city nor its temperature can be guessed, so the right answer needs both tools, in order.
const people = [
  ["Maria", "Tromso", 13],
  ["Kenji", "Lima", 27],
  ["Amara", "Perth", 34],
  ["Oskar", "Quito", 16],
  ["Priya", "Dakar", 29],
];
const tableOf = (key, value) => JSON.stringify(Object.fromEntries(people.map((row) => [row[key], row[value]])));
const tools = {
  home_city: gives(
    { output: `{{ ${tableOf(0, 1)}[person] }}` },
    { description: "Finds the city where a person lives", inputs: { person: { type: "string" } } },
  ),
  temperature: gives(
    { output: `{{ ${tableOf(1, 2)}[city] }}` },
    { description: "Gives the temperature in a city, in Celsius", inputs: { city: { type: "string" } } },
  ),
};
const limits = { max_steps: 4, max_actions: 3, max_retries: 1, max_planner_execute_retries: 2 };

test.each(["react", "plan", "tree_of_thought"])(
  "%s ends a two-tool task within its limits, and says truly how",
  async (planner) => {
    const spec = { type: "orchestrator", planner, tools, ...limits, temperature: 0, max_tokens: 200 };
    const { max_model_calls } = await service.check(spec);
    let successes = 0;
    for (const [person, , celsius] of people.slice(0, tries)) {
      const id = await service.submit(spec, { input: `How warm is it in the city where ${person} lives?` });
      let run = await service.settled(id);
      while (!run.finished_at) run = await service.settled(id);
      expect(run.error).toBeUndefined();

      const { actions, stop_reason } = run.outputs;
      const failures = actions.filter(({ error }) => error).length;
      expect(run.usage.model_calls).toBeLessThanOrEqual(max_model_calls);
      expect(actions.length).toBeLessThanOrEqual(limits.max_steps * limits.max_actions);
      if (stop_reason === "max_retries") expect(failures).toBeGreaterThan(limits.max_retries);
      if (stop_reason === "max_steps") expect(actions.length).toBeGreaterThanOrEqual(limits.max_steps);
      if (stop_reason === "done") expect(actions.at(-1)?.error).toBeUndefined();

      const found = actions.some(({ outputs }) => outputs?.output === celsius);
      if (found && run.text.includes(celsius)) successes += 1;
      const [{ calls }] = ok(await service.send("GET", `/v1/runs/${id}/steps`)).data;
      console.log(
        `${planner}, ${person}: ${stop_reason}\n${calls.map(({ reply }) => JSON.stringify(reply.text)).join("\n")}`,
      );
    }
    console.log(`${planner}: ${successes} of ${Math.min(tries, people.length)} answers were right`);
  },
  tries * 1_200_000,
);
