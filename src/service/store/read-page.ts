import { countFitting, type PageRows } from "../../../schemas/page.js";
import type { Database, Parameter } from "./database.js";

export interface ListQuery {
  columns: string;
  /** All that follows `from`, up to and including the `order by`. */
  from: string;
  parameters: Parameter[];
  /** SQL for the bytes that a row adds to a page, such as `octet_length(run)`, which neither database reads the value for. */
  bytes: string;
}

/** The rows of one page of a list. Their sizes are read first, so that those which would not fit are never loaded. */
export async function readPage<Row>(database: Database, query: ListQuery, limit: number): Promise<PageRows<Row>> {
  const read = <Selected>(columns: string, count: number) =>
    database.all<Selected>(`select ${columns} from ${query.from} limit ?`, [...query.parameters, count]);
  const sizes = await read<{ bytes: number | null }>(`${query.bytes} as bytes`, limit);
  const count = countFitting(sizes, ({ bytes }) => bytes ?? 0);
  // The list may have changed since, so only this read can tell whether more follow.
  const rows = await read<Row>(query.columns, count + 1);
  return { rows: rows.slice(0, count), hasMore: rows.length > count };
}
