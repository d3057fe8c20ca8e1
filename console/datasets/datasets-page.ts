import type { Dataset } from "../../schemas/dataset.js";
import { route } from "../api/request.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { namedLink } from "../view/cells.js";
import { element } from "../view/dom.js";
import { formatTime } from "../view/format.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";
import type { Column } from "../view/table.js";
import { askForCases } from "./upload-dialog.js";

const columns: Column<Dataset>[] = [
  {
    title: "Data set",
    cell: ({ name, version }) => namedLink("datasets", name, " ", element("small", {}, `v${version}`)),
    style: "wide",
  },
  { title: "Cases", cell: ({ cases }) => cases.toLocaleString(), style: "number" },
  { title: "Stored", cell: ({ created_at }) => formatTime(created_at), style: "number minor" },
];

export async function datasetsPage({ signal }: Visit): Promise<ConsolePage> {
  const upload = element("button", { class: "primary", click: () => askForCases(signal) }, "New data set");
  const whenEmpty = "A data set holds the cases that a chain is measured on. Upload a spreadsheet to make the first.";
  const table = await pagedTable({ path: route`/datasets` }, columns, whenEmpty);
  return { title: "Data sets", view: [pageHeading("Data sets", upload), table] };
}
