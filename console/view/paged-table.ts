import type { Page } from "../../schemas/page.js";
import { get } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { currentAddress, noteInAddress } from "./address.js";
import { type Child, element, fill } from "./dom.js";
import { keptForBack } from "./place.js";
import { attempt, problemView } from "./problem.js";
import { type Column, emptyPanel, framedTable, rowOf, rowsAtOnce } from "./table.js";

const searchAfterMs = 200;

interface Source {
  path: string;
  query?: Record<string, string>;
}

/** A list of the API as a table, with a button for its next page. Back finds as many rows as were shown. */
export async function pagedTable<Item>(
  source: Source,
  columns: Column<Item>[],
  whenEmpty: Child,
): Promise<HTMLElement> {
  const body = element("tbody");
  const outlet = element("div");
  const more = element("button", { click: () => attempt(outlet, showMore) }, "Show more");
  const footer = element("footer", {}, more, outlet);
  const query = new URLSearchParams(source.query);
  const shown = keptForBack<number>(`${source.path}?${query}`);

  // A page may have fewer items than were asked for, or none.
  async function extendTo(count: number) {
    while (!footer.hidden && body.rows.length < count) {
      query.set("limit", String(Math.min(1000, count - body.rows.length)));
      const { data, next_cursor } = await get<Page<Item>>(`${source.path}?${query}`);
      body.append(...data.map((item) => rowOf(columns, item)));
      footer.hidden = next_cursor === undefined;
      query.set("cursor", next_cursor ?? "");
    }
  }

  async function showMore() {
    const before = body.rows.length;
    await extendTo(before + rowsAtOnce);
    shown.write(body.rows.length);
    body.rows[before]?.querySelector("a")?.focus({ preventScroll: true });
  }

  await extendTo(shown.read() ?? rowsAtOnce);
  return body.rows.length === 0 ? emptyPanel(whenEmpty) : framedTable(columns, body, footer);
}

/** The same under a search field, for a list that takes `search`. What is searched for is kept in the address. */
export async function searchedTable<Item>(
  label: string,
  source: Source,
  columns: Column<Item>[],
  whenEmpty: Child,
): Promise<Child> {
  const field = element("input", { type: "search", "aria-label": label, placeholder: label, maxlength: 200 });
  const results = element("div");
  let timer: number | undefined;
  field.value = currentAddress().query.get("search") ?? "";

  async function showFound() {
    const search = field.value;
    const query = { ...source.query, ...(search && { search }) };
    const table = await pagedTable(
      { ...source, query },
      columns,
      search ? `Nothing matches "${search}".` : whenEmpty,
    ).catch((error) => problemView(problemOf(error)));
    if (search === field.value) fill(results, table);
  }

  field.addEventListener("input", () => {
    noteInAddress("search", field.value);
    clearTimeout(timer);
    timer = setTimeout(showFound, searchAfterMs);
  });
  await showFound();
  return [field, results];
}
