import type { Batch } from "../../schemas/batch.js";
import { postOnce } from "../api/post-once.js";
import { route } from "../api/request.js";
import { checkbox, labelled, selectOf } from "../forms/controls.js";
import { actions, createForm } from "../forms/form.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { goTo } from "../view/go-to.js";
import { folded, pageHeading } from "../view/panel.js";
import { endedBatches } from "./ended-batches.js";
import { createBudgetFields, createJobFields } from "./job-fields.js";

const options = {
  reuse: { type: "boolean", description: "Whether a call identical to one of the baseline's gets its recorded reply." },
};

export async function newBatchPage({ query, signal }: Visit): Promise<ConsolePage> {
  const asked = query.get("baseline") ?? undefined;
  const fields = createJobFields(query, options);
  const baseline = selectOf([["", "None"], ...(await endedBatches(asked))], asked);
  const budget = createBudgetFields("Budget, for all of its cases and scorers");
  const effects = checkbox("Make unsafe calls, such as payments, and ask for approvals");

  async function start() {
    const body = {
      ...fields.read(),
      baseline: baseline.value || undefined,
      budget: budget.read(),
      // Left out, it would be true for cases with nothing to score.
      allow_effects: effects.input.checked,
    };
    const { id } = await postOnce<Batch>(route`/batches`, body).catch(fields.blame);
    goTo(linkTo("batches", id), signal);
  }

  const form = createForm(
    start,
    fields.views,
    labelled(
      "Baseline",
      baseline,
      "An earlier batch to compare with. A call that it made already is not paid for again.",
    ),
    budget.view,
    effects.view,
    folded("More options", fields.options),
    actions("Start batch"),
  );
  return { title: "New batch", view: [pageHeading("New batch"), element("div", { class: "panel narrow" }, form)] };
}
