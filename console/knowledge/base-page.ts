import type { KnowledgeBase, KnowledgeDocument } from "../../schemas/knowledge.js";
import { get, route } from "../api/request.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { actionButton, buttonRow } from "../view/action-button.js";
import { linkTo } from "../view/address.js";
import { valueCell } from "../view/cells.js";
import { deleteButton } from "../view/delete-button.js";
import { createOutlet, element, fill } from "../view/dom.js";
import { counted, formatTime } from "../view/format.js";
import { goTo } from "../view/go-to.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";
import { attempt } from "../view/problem.js";
import type { Column } from "../view/table.js";
import { searchMethodOf } from "./bases-page.js";
import { askToRebuild, followRebuild } from "./rebuild.js";
import { searchPanel } from "./search-panel.js";
import { uploadPanel } from "./upload-panel.js";

/** A knowledge base: its documents with their warnings, a way to add more, and a search to try. */
export async function basePage(name: string, { signal }: Visit): Promise<ConsolePage> {
  const path = route`/knowledge/${name}`;
  const [about, outlet, documents] = [element("small"), createOutlet(), element("div", { class: "stack" })];

  const columns: Column<KnowledgeDocument>[] = [
    {
      title: "Document",
      cell: ({ id, metadata, warnings }) => [
        element("b", {}, id),
        valueCell(metadata),
        warnings?.map((warning) => element("p", { class: "caution" }, warning)),
      ],
      style: "prose",
    },
    {
      title: "Format",
      cell: ({ format, pages }) => [format, !!pages && `, ${counted(pages, "page")}`],
      style: "minor",
    },
    { title: "Passages", cell: ({ chunks }) => chunks.toLocaleString(), style: "number" },
    { title: "Stored", cell: ({ updated_at }) => formatTime(updated_at), style: "number minor" },
    {
      title: "Actions",
      cell: ({ id }) =>
        deleteButton(outlet, {
          path: route`/knowledge/${name}/documents/${id}`,
          what: `"${id}"`,
          warning: "No search will find it.",
          style: "small",
          done: show,
        }),
      style: "buttons",
    },
  ];

  async function show() {
    const base = await get<KnowledgeBase>(path);
    const table = await pagedTable({ path: `${path}/documents` }, columns, "It has no document yet.");
    fill(
      about,
      [counted(base.documents, "document"), counted(base.chunks, "passage"), searchMethodOf(base)].join(" · "),
    );
    fill(documents, table);
    return base;
  }

  const rebuilding = createOutlet();
  fill(
    rebuilding,
    followRebuild(await show(), signal, () => attempt(rebuilding, show)),
  );
  const rebuild = actionButton("Rebuild", outlet, () => askToRebuild(name));
  const remove = deleteButton(outlet, {
    path,
    what: `the knowledge base "${name}"`,
    warning: "Its documents go with it, and chains that search it will fail.",
    done: () => goTo(linkTo("knowledge"), signal),
  });
  const tools = element("div", { class: "columns" }, uploadPanel(name, show), searchPanel(name));
  return {
    title: name,
    view: [pageHeading([name, " ", about], buttonRow(rebuild, remove)), outlet, rebuilding, tools, documents],
  };
}
