import type { Optimization } from "../../schemas/optimization.js";
import { postOnce } from "../api/post-once.js";
import { route } from "../api/request.js";
import { ServiceError } from "../api/service-error.js";
import { createBudgetFields, createJobFields } from "../batches/job-fields.js";
import { checkboxes } from "../forms/controls.js";
import { actions, createForm } from "../forms/form.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { goTo } from "../view/go-to.js";
import { folded, pageHeading } from "../view/panel.js";

const methods = ["examples", "instructions"];

const options = {
  teacher: { type: "string", description: "The model that rewrites instructions. By default, the default model." },
  seed: { type: "integer", description: "Decides how the cases are split, and which examples are tried." },
};

export function newOptimizationPage({ query, signal }: Visit): ConsolePage {
  const fields = createJobFields(query, options);
  const changing = checkboxes("It may change", methods, methods);
  const budget = createBudgetFields("Budget, for all of its work");

  async function start() {
    const body = { ...fields.read(), methods: changing.read(), budget: budget.read() };
    if (!body.budget)
      throw new ServiceError({ code: "invalid_input", detail: "Give it a budget: most model calls, or most cost." });
    const { id } = await postOnce<Optimization>(route`/optimizations`, body).catch(fields.blame);
    goTo(linkTo("optimizations", id), signal);
  }

  const form = createForm(
    start,
    fields.views,
    changing.view,
    budget.view,
    folded("More options", fields.options),
    actions("Start optimization", element("small", {}, "It stores nothing: you review what it proposes")),
  );
  const view = [pageHeading("New optimization"), element("div", { class: "panel narrow" }, form)];
  return { title: "New optimization", view };
}
