import type { Page } from "../../schemas/page.js";
import { get } from "../api/request.js";
import { type Child, element } from "./dom.js";
import { attempt } from "./problem.js";

export interface Column<Item> {
  title: string;
  cell(item: Item): Child;
  /** `number` aligns it right, `minor` drops it on a narrow window, and `wide` gives it the room that is left. */
  style?: string;
}

/** A list of the API as a table, with a button for its next page. */
export async function pagedTable<Item>(
  source: { path: string; query?: Record<string, string> },
  columns: Column<Item>[],
  whenEmpty: Child,
): Promise<HTMLElement> {
  const body = element("tbody");
  const outlet = element("div");
  const more = element("button", { click: () => attempt(outlet, addPage) }, "Show more");
  const footer = element("footer", {}, more, outlet);
  const query = new URLSearchParams({ limit: "50", ...source.query });

  async function addPage() {
    const { data, next_cursor } = await get<Page<Item>>(`${source.path}?${query}`);
    for (const item of data) {
      body.append(
        element(
          "tr",
          {},
          columns.map(({ cell, style }) => element("td", { class: style }, cell(item))),
        ),
      );
    }
    footer.hidden = next_cursor === undefined;
    query.set("cursor", next_cursor ?? "");
  }

  await addPage();
  if (body.rows.length === 0) return element("div", { class: "panel empty" }, whenEmpty);
  const titles = columns.map(({ title, style }) => element("th", { scope: "col", class: style }, title));
  const table = element("table", {}, element("thead", {}, element("tr", {}, titles)), body);
  return element("div", { class: "panel list" }, table, footer);
}
