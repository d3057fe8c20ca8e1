import { type Page, type PageQuery, type PageRows, pageOf, type SearchQuery } from "../../schemas/page.js";
import { yieldIfDue } from "../base/bounded/time-slice.js";

const rowsAtOnce = 1000;
/** After so many reads a page ends early, with its cursor, so that no request reads a whole table. */
const mostReads = 5;

interface Listing<Row, Item> {
  read(query: PageQuery): Promise<PageRows<Row>>;
  cursorOf(row: Row): string;
  itemOf(row: Row): Item;
  textsOf(item: Item): (string | undefined)[];
}

const folded = (text: string) => text.normalize("NFKC").toLowerCase();

/** A page of the items that have all the words of `search`. SQL would not do: SQLite knows the case of ASCII only. */
export async function searchPage<Row, Item>(
  { read, cursorOf, itemOf, textsOf }: Listing<Row, Item>,
  { search = "", limit, cursor }: SearchQuery,
): Promise<Page<Item>> {
  const words = folded(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return pageOf(await read({ limit, cursor }), cursorOf, itemOf);
  const matches = (row: Row) => {
    const text = folded(textsOf(itemOf(row)).join("\n"));
    return words.every((word) => text.includes(word));
  };
  let after = cursor;
  for (let reads = 0; reads < mostReads; reads++) {
    const { rows, hasMore } = await read({ limit: rowsAtOnce, cursor: after });
    const found = rows.filter(matches);
    const last = rows.at(-1);
    if (found.length > limit || !hasMore || last === undefined)
      return pageOf({ rows: found.slice(0, limit), hasMore: found.length > limit }, cursorOf, itemOf);
    after = cursorOf(last);
    // What one read holds fits in a page, and what two hold may not.
    if (found.length > 0) return { data: found.map(itemOf), next_cursor: after };
    await yieldIfDue();
  }
  return { data: [], next_cursor: after };
}
