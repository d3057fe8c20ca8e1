import { type Child, element } from "./dom.js";

export const rowsAtOnce = 50;

export interface Column<Item> {
  title: string;
  cell(item: Item): Child;
  /**
   * `number` aligns it right, `minor` drops it on a narrow window, and `wide` gives it the room that is left. `prose`
   * lets it wrap, and on a narrow window stands the cells of its row below each other.
   */
  style?: string;
}

export function rowOf<Item>(columns: Column<Item>[], item: Item): HTMLElement {
  const cells = columns.map(({ title, cell, style }) =>
    element("td", { class: style, "data-title": title }, cell(item)),
  );
  return element("tr", {}, cells);
}

export function framedTable<Item>(columns: Column<Item>[], body: HTMLElement, footer: HTMLElement): HTMLElement {
  const titles = columns.map(({ title, style }) => element("th", { scope: "col", class: style }, title));
  const table = element("table", {}, element("thead", {}, element("tr", {}, titles)), body);
  return element("div", { class: "panel list" }, table, footer);
}

export function emptyPanel(...content: Child[]): HTMLElement {
  return element("div", { class: "panel empty" }, content);
}

/** Items that are all at hand as a table, with a button for the next of them. */
export function tableOf<Item>(items: Item[], columns: Column<Item>[], whenEmpty: Child): HTMLElement {
  if (items.length === 0) return emptyPanel(whenEmpty);
  const body = element("tbody");
  const footer = element("footer", {}, element("button", { click: showMore }, "Show more"));

  function showMore() {
    const before = body.rows.length;
    body.append(...items.slice(before, before + rowsAtOnce).map((item) => rowOf(columns, item)));
    footer.hidden = body.rows.length === items.length;
    body.rows[before]?.querySelector("a")?.focus({ preventScroll: true });
  }

  showMore();
  return framedTable(columns, body, footer);
}
