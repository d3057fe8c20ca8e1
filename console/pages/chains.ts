import type { ChainSummary } from "../../schemas/chain.js";
import { route } from "../api/request.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { formatTime } from "../view/format.js";
import { kindIcon } from "../view/icons.js";
import { pagedTable, searchedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";
import type { Column } from "../view/table.js";
import type { ConsolePage } from "./page.js";

const described: Column<ChainSummary>[] = [
  { title: "Description", cell: ({ description }) => description, style: "wide minor" },
  { title: "Kind", cell: ({ type }) => element("code", {}, type) },
  { title: "Most calls", cell: ({ max_model_calls }) => max_model_calls.toLocaleString(), style: "number minor" },
  { title: "Stored", cell: ({ created_at }) => formatTime(created_at), style: "number minor" },
];

export async function chainsPage(): Promise<ConsolePage> {
  const named = ({ name, type, version }: ChainSummary) =>
    element(
      "a",
      { class: "named", href: linkTo("chains", name) },
      kindIcon(type),
      name,
      " ",
      element("small", {}, `v${version}`),
    );
  const table = await searchedTable(
    "Search chains",
    { path: route`/chains` },
    [{ title: "Chain", cell: named }, ...described],
    ["This namespace has no chain yet. ", element("a", { href: linkTo("new") }, "Start one from a template"), "."],
  );
  const create = element("a", { class: "button primary far", href: linkTo("new") }, "New chain");
  return { title: "Chains", view: [pageHeading("Chains", create), table] };
}

export function versionsTable(name: string, aliases: Record<string, number> = {}): Promise<HTMLElement> {
  const numbered = ({ version }: ChainSummary) => [
    element("a", { class: "named", href: linkTo("chains", `${name}@${version}`, "spec") }, `Version ${version}`),
    Object.entries(aliases).map(([alias, at]) => at === version && element("code", { class: "tag" }, `@${alias}`)),
  ];
  return pagedTable(
    { path: route`/chains/${name}/versions` },
    [{ title: "Version", cell: numbered }, ...described],
    "No versions.",
  );
}
