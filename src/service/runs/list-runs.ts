import { parseChainRef } from "../../../schemas/names.js";
import { type Page, pageOf } from "../../../schemas/page.js";
import type { Run } from "../../../schemas/run.js";
import type { RunFilter } from "../../../schemas/run-request.js";
import { readRun } from "./read-run.js";
import type { RunDeps } from "./run-deps.js";

/** `chains` are those that the caller's key is confined to. */
export type RunSelection = RunFilter & { chains?: string[] };

export async function listRuns(
  deps: RunDeps,
  namespace: string,
  filter: RunSelection,
  metadata: [string, string][],
): Promise<Page<Run>> {
  const { name, at } = filter.chain === undefined ? {} : parseChainRef(filter.chain);
  const version = typeof at === "string" ? (await deps.catalog.get(namespace, `${name}@${at}`)).version : at;
  const [since, until] = [filter.since, filter.until].map((time) =>
    time === undefined ? undefined : Date.parse(time),
  );
  const { status, user, chains, conversation_id: conversation, cursor: before, limit } = filter;
  const rows = await deps.runs.list(
    namespace,
    {
      status,
      chain: name,
      chains,
      version,
      user,
      conversation,
      since,
      until,
      maxScore: filter.max_score,
      metadata,
      before,
    },
    limit,
  );
  const page = pageOf(
    rows,
    (row) => row.id,
    (row) => readRun(deps, row),
  );
  return { ...page, data: await Promise.all(page.data) };
}
