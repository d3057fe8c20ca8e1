import type { Batch } from "../../schemas/batch.js";
import type { Page } from "../../schemas/page.js";
import { hasEnded } from "../api/poll.js";
import { get, route } from "../api/request.js";
import { refOf } from "../view/cells.js";
import { formatTime, shortId } from "../view/format.js";

/** The latest batches that can be compared with, as the options of a list. `including` is one, however old. */
export async function endedBatches(including?: string): Promise<[id: string, title: string][]> {
  const { data } = await get<Page<Batch>>(route`/batches?limit=200`);
  if (including && !data.some(({ id }) => id === including)) data.push(await get(route`/batches/${including}`));
  return data
    .filter(hasEnded)
    .map(({ id, chain, dataset, model, created_at }) => [
      id,
      [refOf(chain) ?? "inline", model, dataset, formatTime(created_at), shortId(id)].filter(Boolean).join(" · "),
    ]);
}
