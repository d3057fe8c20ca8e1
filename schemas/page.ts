import { z } from "zod";
import { callerIdSchema } from "./names.js";

export const pageQuerySchema = z.object({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(100)
    .describe("The most items to give. A page of large items has fewer, so go by `next_cursor`"),
  cursor: callerIdSchema.optional().describe("The `next_cursor` of the page before"),
});

export type PageQuery = z.infer<typeof pageQuerySchema>;

export const searchQuerySchema = pageQuerySchema.extend({
  search: z.string().max(200).optional().describe("Words that an item must all contain, in any case"),
});

export type SearchQuery = z.infer<typeof searchQuerySchema>;

export interface Page<Item> {
  data: Item[];
  next_cursor?: string;
}

/** The cursor of a list that is ordered by a number. */
const numberCursorSchema = z
  .string()
  .regex(/^\d{1,9}$/, "must be the next_cursor of the page before")
  .optional()
  .describe("The `next_cursor` of the page before");

export const numberedPageQuerySchema = pageQuerySchema.extend({ cursor: numberCursorSchema });

export function pageSchemaOf<Item extends z.ZodType>(item: Item, id: string) {
  return z.object({ data: z.array(item), next_cursor: z.string().optional() }).meta({ id });
}

/** A page ends before the item that would take it past this size, but always has one item. */
export const pageBytes = 4 * 1024 * 1024;

/** What one page is made from. */
export interface PageRows<Row> {
  rows: Row[];
  hasMore: boolean;
}

/** How many of these rows a page has room for. It is never none. */
export function countFitting<Row>(rows: Row[], bytesOf: (row: Row) => number): number {
  let room = pageBytes;
  const firstOver = rows.findIndex((row) => {
    room -= bytesOf(row);
    return room < 0;
  });
  return Math.max(1, firstOver === -1 ? rows.length : firstOver);
}

export function pageOf<Row, Item>(
  { rows, hasMore }: PageRows<Row>,
  cursorOf: (row: Row) => string | number,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = hasMore ? rows.at(-1) : undefined;
  const data = rows.map(itemOf);
  return last === undefined ? { data } : { data, next_cursor: String(cursorOf(last)) };
}
