import type { KnowledgeBase } from "../../schemas/knowledge.js";
import { find, request, route } from "../api/request.js";
import { ServiceError } from "../api/service-error.js";
import { labelled, required } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { createFields } from "../forms/fields.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { namedLink } from "../view/cells.js";
import { element } from "../view/dom.js";
import { goTo } from "../view/go-to.js";
import { pagedTable } from "../view/paged-table.js";
import { folded, pageHeading } from "../view/panel.js";
import type { Column } from "../view/table.js";

const settings = {
  embedding_model: { type: "string", description: "By default the service's own. With none, search is by keyword." },
  chunk_size: { type: "integer", description: "The most characters in a passage.", examples: [1000] },
  chunk_overlap: { type: "integer", description: "The most that a passage repeats from the one before." },
};

export function searchMethodOf({ embedding_model }: KnowledgeBase): string {
  return embedding_model === undefined ? "by keyword" : `by keyword and ${embedding_model}`;
}

const columns: Column<KnowledgeBase>[] = [
  { title: "Knowledge base", cell: ({ name }) => namedLink("knowledge", name) },
  { title: "Search", cell: searchMethodOf, style: "wide minor" },
  { title: "Documents", cell: ({ documents }) => documents.toLocaleString(), style: "number" },
  { title: "Passages", cell: ({ chunks }) => chunks.toLocaleString(), style: "number minor" },
];

export async function basesPage({ signal }: Visit): Promise<ConsolePage> {
  const create = element("button", { class: "primary", click: () => askForBase(signal) }, "New knowledge base");
  const whenEmpty = "A knowledge base holds the documents that a chain answers from. There is none yet.";
  const table = await pagedTable({ path: route`/knowledge` }, columns, whenEmpty);
  return { title: "Knowledge", view: [pageHeading("Knowledge", create), table] };
}

function askForBase(page: AbortSignal): void {
  const name = element("input", { autocomplete: "off" });
  const fields = createFields(settings, [], "");

  async function create() {
    const chosen = required(name);
    const path = route`/knowledge/${chosen}`;
    if (await find(path))
      throw new ServiceError({ code: "conflict", detail: `There is a knowledge base "${chosen}" already.` });
    await request("PUT", path, fields.read()).catch(fields.blame);
    goTo(linkTo("knowledge", chosen), page);
  }

  openDialog("New knowledge base", "Create", create, labelled("Name", name), folded("More options", fields.views));
}
