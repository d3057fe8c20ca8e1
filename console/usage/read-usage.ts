import type { UsageGroup, UsageReport, UsageRow } from "../../schemas/usage.js";
import { get, route } from "../api/request.js";

const dayMs = 24 * 60 * 60 * 1000;

/** The last days up to today, oldest first. Usage is counted by days in UTC. */
export function lastDays(count: number): string[] {
  const dayOf = (before: number) => new Date(Date.now() - before * dayMs).toISOString().slice(0, 10);
  return Array.from({ length: count }, (_, index) => dayOf(count - 1 - index));
}

/** Every row of a report, of the runs of batches or of all the others. */
export async function readUsage(
  groups: UsageGroup[],
  filter: Record<string, string>,
  ofBatches = false,
): Promise<UsageRow[]> {
  const query = new URLSearchParams({ ...filter, ...(groups.length > 0 && { group_by: groups.join() }) });
  const rows: UsageRow[] = [];
  for (;;) {
    const { data, batches, next_cursor } = await get<UsageReport>(`${route`/usage`}?${query}`);
    rows.push(...(ofBatches ? batches : data));
    if (next_cursor === undefined) return rows;
    query.set("cursor", next_cursor);
  }
}
