import { z } from "zod";
import { callerIdSchema } from "./names.js";

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100).describe("The most items to give"),
  cursor: callerIdSchema.optional().describe("The `next_cursor` of the page before"),
});

export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  data: Item[];
  next_cursor?: string;
}

/** The cursor of a list that is ordered by a number. */
export const numberCursorSchema = z
  .string()
  .regex(/^\d{1,9}$/, "must be the next_cursor of the page before")
  .optional()
  .describe("The `next_cursor` of the page before");

export const numberedPageQuerySchema = pageQuerySchema.extend({ cursor: numberCursorSchema });

export function pageSchemaOf<Item extends z.ZodType>(item: Item, id: string) {
  return z.object({ data: z.array(item), next_cursor: z.string().optional() }).meta({ id });
}

/** Makes a page from rows that were read with a limit one higher than the page's. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string | number,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const data = rows.slice(0, limit).map(itemOf);
  return last === undefined ? { data } : { data, next_cursor: String(cursorOf(last)) };
}
