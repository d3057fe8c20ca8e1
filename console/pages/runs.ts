import type { Run, RunStatus } from "../../schemas/run.js";
import { route } from "../api/request.js";
import { runBadge } from "../run/run-badge.js";
import { linkTo, withQuery } from "../view/address.js";
import { idLink, refOf } from "../view/cells.js";
import { choiceLinks } from "../view/choice-links.js";
import { type Child, element } from "../view/dom.js";
import { formatCost, formatRunTime, formatTime, formatTokens } from "../view/format.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading } from "../view/panel.js";
import type { Column } from "../view/table.js";
import type { ConsolePage, Visit } from "./page.js";

const listed: RunStatus[] = ["waiting", "running", "queued", "succeeded", "failed", "cancelled"];
const statuses: Record<string, string> = { "": "all", ...Object.fromEntries(listed.map((status) => [status, status])) };

const columns: Column<Run>[] = [
  { title: "Run", cell: ({ id }) => idLink("runs", id) },
  { title: "Status", cell: runBadge },
  { title: "Chain", cell: ({ chain }) => refOf(chain) ?? "inline" },
  {
    title: "Answer",
    cell: (run) => (run.error?.message ?? run.waiting_for?.[0]?.message ?? run.text)?.slice(0, 200),
    style: "wide minor",
  },
  { title: "Time", cell: formatRunTime, style: "number minor" },
  { title: "Tokens", cell: ({ usage }) => formatTokens(usage), style: "number minor" },
  { title: "Cost", cell: ({ usage }) => formatCost(usage.cost), style: "number minor" },
  { title: "Started", cell: ({ created_at }) => formatTime(created_at), style: "number minor" },
];

export async function runsPage({ query }: Visit): Promise<ConsolePage> {
  return { title: "Runs", view: [pageHeading("Runs"), await runsTable(linkTo("runs"), query)] };
}

/** The runs that the address's query selects, which takes the API's own filters, under a choice of status. */
export async function runsTable(
  here: string,
  query: URLSearchParams,
  fixed: Record<string, string> = {},
): Promise<Child> {
  const { view: filters } = choiceLinks("Status", "status", statuses, "");
  const isRatedBad = query.has("max_score");
  const toggled = withQuery(here, { ...Object.fromEntries(query), max_score: isRatedBad ? undefined : "0.5" });
  filters.append(element("a", { class: "far", href: toggled, "aria-current": isRatedBad && "true" }, "rated bad"));
  const source = { path: route`/runs`, query: { ...Object.fromEntries(query), ...fixed } };
  const table = await pagedTable(source, columns, "There is no such run yet.");
  return [filters, table];
}
