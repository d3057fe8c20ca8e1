import type { Optimization } from "../../schemas/optimization.js";
import { route } from "../api/request.js";
import { jobColumns } from "../batches/job.js";
import type { ConsolePage } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { formatScore } from "../view/gauges.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";

const columns = jobColumns<Optimization>("optimizations", "Optimization", [
  {
    title: "Score",
    cell: ({ before, after }) => before && after && `${formatScore(before.mean)} → ${formatScore(after.mean)}`,
    style: "wide minor",
  },
]);

export async function optimizationsPage(): Promise<ConsolePage> {
  const create = element("a", { class: "button primary", href: linkTo("optimizations", "new") }, "New optimization");
  const whenEmpty = "An optimization looks for better examples and instructions for a chain. There is none yet.";
  const table = await pagedTable({ path: route`/optimizations` }, columns, whenEmpty);
  return { title: "Optimizations", view: [pageHeading("Optimizations", create), table] };
}
