import type { BatchRequest } from "../../schemas/batch.js";
import { route } from "../api/request.js";
import { labelled, nameField, namesIn, numberOf, required } from "../forms/controls.js";
import { createFields } from "../forms/fields.js";
import { element } from "../view/dom.js";

const options = {
  model: { type: "string", description: "Stands in for the default model in the chain, not in its scorers." },
  replace: { type: "object", description: "Stand-ins for steps.", examples: ['{"/pay": "pretend-to-pay"}'] },
  concurrency: { type: "integer", description: "The most cases at once." },
};

export function createBudgetFields(legend: string) {
  const [calls, cost] = [element("input", { inputmode: "numeric" }), element("input", { inputmode: "decimal" })];
  const fields = [labelled("Most model calls", calls), labelled("Most cost", cost)];
  return {
    view: element("fieldset", { class: "pair" }, element("legend", {}, legend), fields),
    read(): BatchRequest["budget"] {
      const [max_model_calls, max_cost] = [numberOf(calls), numberOf(cost)];
      return (max_model_calls ?? max_cost) === undefined ? undefined : { max_model_calls, max_cost };
    },
  };
}

/** The fields that start a batch or an optimization, filled from the address's query. `own` are more options. */
export function createJobFields(query: URLSearchParams, own: Record<string, object>) {
  const given = (name: string) => query.get(name) ?? "";
  const chain = nameField("Chain", route`/chains`, given("chain"), "A name, name@3 or name@alias.");
  const dataset = nameField("Data set", route`/datasets`, given("dataset"), "A name, or name@3.");
  const scorers = element("input", { value: given("scorers"), placeholder: "match", autocomplete: "off" });
  const scorersHint = "Stored chains, with commas between them. The built-in match compares the answer with expected.";
  const more = createFields({ ...options, ...own }, [], "");

  function readScorers() {
    const refs = namesIn(scorers);
    return refs.length > 0 ? Object.fromEntries(refs.map((ref) => [ref.split("@")[0], ref])) : undefined;
  }

  return {
    views: [element("div", { class: "pair" }, chain.view, dataset.view), labelled("Scorers", scorers, scorersHint)],
    options: more.views,
    read: () => ({
      chain: required(chain.input),
      dataset: required(dataset.input),
      scorers: readScorers(),
      ...more.read(),
    }),
    blame: more.blame,
  };
}
