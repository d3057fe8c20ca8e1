import type { Batch } from "../../schemas/batch.js";
import { get, request, route } from "../api/request.js";
import { labelled, required, selectOf } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { actionButton } from "../view/action-button.js";
import { linkTo, withQuery } from "../view/address.js";
import { announce } from "../view/announce.js";
import { type Child, element } from "../view/dom.js";
import { shortId } from "../view/format.js";
import { showAgain } from "../view/go-to.js";
import { endedBatches } from "./ended-batches.js";
import { createBudgetFields } from "./job-fields.js";

export function comparisonLink(id: string, other: string): string {
  return withQuery(linkTo("batches", id), { against: other });
}

/** What can be done with a batch that has ended. */
export function batchButtons(batch: Batch, outlet: HTMLElement): Child {
  const { id, chain, dataset, counts, scores } = batch;
  const again = { chain: chain?.name, dataset, baseline: id, scorers: Object.keys(scores).join(", ") };
  const isIncomplete = counts.succeeded < counts.total || Object.values(scores).some(({ errors }) => errors > 0);
  return [
    element("a", { class: "button primary", href: withQuery(linkTo("batches", "new"), again) }, "Use as baseline"),
    actionButton("Compare", outlet, () => askToCompare(batch)),
    isIncomplete && element("button", { click: () => askToRetry(batch) }, "Retry"),
    actionButton("Download CSV", outlet, () => download(id)),
  ];
}

async function askToCompare({ id, baseline }: Batch): Promise<void> {
  const others = (await endedBatches()).filter(([other]) => other !== id);
  if (others.length === 0) return announce("There is no other batch to compare with");
  const other = selectOf(others, baseline);
  const compare = async () => location.assign(comparisonLink(id, required(other)));
  openDialog("Compare with another batch", "Show side by side", compare, labelled("Batch", other));
}

function askToRetry({ id, finished_at }: Batch): void {
  const budget = createBudgetFields("A new budget, which what it has spent counts against");

  async function retry() {
    const body = { budget: budget.read() };
    // A retry takes no idempotency key. One whose reply was lost shows in the batch, which has run since.
    const now = await get<Batch>(route`/batches/${id}`);
    if (now.finished_at === finished_at) await request("POST", route`/batches/${id}/retry`, body);
    else announce("It has been retried already");
    showAgain();
  }

  const about = element(
    "p",
    {},
    "The cases that failed or never ran are run again, and so are the scorers that failed.",
  );
  openDialog("Retry this batch", "Retry cases", retry, about, budget.view);
}

/** A plain link would not do: it cannot send a key. */
async function download(id: string): Promise<void> {
  const response = await request("GET", route`/batches/${id}/results?format=csv`);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: `batch-${shortId(id)}.csv` }).click();
  URL.revokeObjectURL(href);
}
