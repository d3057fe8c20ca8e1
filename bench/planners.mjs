// How often a real model is right with each planner. It uses the model that the environment names, as the service would:
//   CHAINYARD_MODEL=hf:HuggingFaceTB/SmolLM2-1.7B-Instruct node bench/planners.mjs [--planners native,react] [--tasks 10]
import { parseArgs } from "node:util";
import { Chainyard } from "../dist/src/index.js";

const { values: options } = parseArgs({
  options: { planners: { type: "string", default: "native,react" }, tasks: { type: "string", default: "10" } },
});

const lookup = (description, input, table) => ({
  type: "transform",
  description,
  inputs: { [input]: { type: "string" } },
  output: { output: `{{ ${JSON.stringify(table)}[${input}] }}` },
});

const tools = {
  temperature: lookup("Gives the temperature in a city", "city", { Oslo: "13 C", Lima: "27 C", Perth: "34 C" }),
  home_city: lookup("Gives the city where a person lives", "person", { Maria: "Perth", Kenji: "Oslo", Amara: "Lima" }),
};

/** Each question, with what a right answer holds. None of it can be known without the tools. */
const tasks = [
  ["What is the temperature in Oslo?", "13"],
  ["Where does Maria live?", "Perth"],
  ["How warm is it in Lima?", "27"],
  ["Which city is Kenji's home?", "Oslo"],
  ["Is it hot in Perth? Give the degrees.", "34"],
  ["I want to visit Amara. Which city do I go to?", "Lima"],
  ["What are the temperatures in Oslo and in Lima?", "13", "27"],
  ["Where do Maria and Kenji live?", "Perth", "Oslo"],
  ["What is the temperature in the city where Maria lives?", "34"],
  ["How warm is it where Amara lives?", "27"],
].slice(0, Number(options.tasks));

const limits = { max_steps: 3, max_actions: 2, max_retries: 1, max_planner_execute_retries: 2, max_tokens: 100 };

const chainyard = new Chainyard();
for (const planner of options.planners.split(",")) {
  const spec = { type: "orchestrator", planner, tools, temperature: 0, ...limits };
  const totals = { right: 0, calls: 0 };
  for (const [input, ...facts] of tasks) {
    const { text = "", outputs, usage, error } = await chainyard.run(spec, { input });
    const results = JSON.stringify(outputs?.actions.map((action) => action.outputs) ?? []);
    const isRight = facts.every((fact) => text.includes(fact) && results.includes(fact));
    totals.right += Number(isRight);
    totals.calls += usage.model_calls;
    console.log(
      `${isRight ? "right" : "wrong"}  ${planner}  ${input}  ${results}  ${error?.message ?? JSON.stringify(text)}`,
    );
  }
  console.log(`${planner}: ${totals.right} of ${tasks.length} right, with ${totals.calls} model calls`);
}
await chainyard.close();
