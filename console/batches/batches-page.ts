import type { Batch } from "../../schemas/batch.js";
import { route } from "../api/request.js";
import type { ConsolePage } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { formatScore } from "../view/gauges.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";
import { jobColumns } from "./job.js";

const columns = jobColumns<Batch>("batches", "Batch", [
  {
    title: "Scores",
    cell: ({ scores }) =>
      Object.entries(scores)
        .map(([name, { mean }]) => `${name} ${formatScore(mean)}`)
        .join(" · "),
    style: "wide minor",
  },
  {
    title: "Cases",
    cell: ({ counts }) => `${(counts.succeeded + counts.failed).toLocaleString()} of ${counts.total.toLocaleString()}`,
    style: "number minor",
  },
]);

export async function batchesPage(): Promise<ConsolePage> {
  const create = element("a", { class: "button primary", href: linkTo("batches", "new") }, "New batch");
  const whenEmpty = "A batch runs a chain on every case of a data set, and scores its answers. There is none yet.";
  const table = await pagedTable({ path: route`/batches` }, columns, whenEmpty);
  return { title: "Batches", view: [pageHeading("Batches", create), table] };
}
