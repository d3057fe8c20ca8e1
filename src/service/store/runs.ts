import type { RunStatus } from "../../../schemas/run.js";
import { readBlobs } from "./blobs.js";
import type { Database } from "./database.js";
import { readJournal } from "./journal.js";
import { readPage } from "./read-page.js";
import { searchable } from "./searchable.js";
import { firstIdAt } from "./time-ids.js";
import { type Condition, deleteInBatches, isAmong, where } from "./where.js";

/** A run without its request and its trace. */
export interface RunRow {
  id: string;
  namespace: string;
  status: RunStatus;
  durable: number;
  epoch: number;
  recoveries: number;
  answers: number;
  had_effects: number;
  active_ms: number;
  request_digest: string | null;
  run: string;
  /** Why a queued run cannot be executed. */
  hold: string | null;
  feedback: string | null;
}

export interface WholeRunRow extends RunRow {
  request: string;
  /** The whole trace of a run that was written in one go. Any other's is in `journal`. */
  trace: string | null;
  tokens: string | null;
}

export interface RunSelection {
  status?: RunStatus;
  chain?: string;
  /** The only chains that the caller sees. */
  chains?: string[];
  version?: number;
  user?: string;
  conversation?: string;
  since?: number;
  until?: number;
  maxScore?: number;
  metadata?: [name: string, value: string][];
  before?: string;
}

// SQLite reaches `hold` only by passing through the large columns before it.
const columns = `id, namespace, status, durable, epoch, recoveries, answers, had_effects, active_ms, request_digest, run,
  case when status = 'queued' then hold end as hold, feedback`;
const unfinished = "status in ('queued', 'running', 'waiting')";

export type RunStore = ReturnType<typeof runStore>;

/** Reads runs, and deletes them in bulk. The writes of a run's life are statements, in run-writes.ts. */
export function runStore(database: Database) {
  const one = (condition: string, parameters: string[]) =>
    database.get<RunRow>(`select ${columns} from runs where ${condition}`, parameters);

  return {
    get: (id: string) => one("id = ?", [id]),

    whole: (id: string) =>
      database.get<WholeRunRow>(`select ${columns}, request, trace, tokens from runs where id = ?`, [id]),

    withKey: (namespace: string, key: string) => one("namespace = ? and idempotency_key = ?", [namespace, key]),

    replyWithKey: (namespace: string, key: string, since: number) =>
      database.get<{ run_id: string; request_digest: string }>(
        "select run_id, request_digest from reply_keys where namespace = ? and idempotency_key = ? and created_at >= ?",
        [namespace, key, since],
      ),

    unfinishedIn: (namespace: string, conversation: string) =>
      one(`namespace = ? and conversation_id = ? and ${unfinished}`, [namespace, conversation]),

    journal: (id: string) => readJournal(database, id),

    blobs: (namespace: string, digests: Iterable<string>) => readBlobs(database, namespace, digests),

    list(namespace: string, selection: RunSelection, limit: number) {
      const { status, chain, version, user, conversation, since, until, metadata = [], before } = selection;
      const conditions: Condition[] = [
        ["namespace = ?", namespace],
        ["chain_name = ?", chain],
        isAmong("chain_name", selection.chains),
        ["chain_version = ?", version],
        ["user_id = ?", user],
        ["conversation_id = ?", conversation],
        ["id >= ?", since === undefined ? undefined : firstIdAt(since)],
        ["id < ?", until === undefined ? undefined : firstIdAt(until)],
        ["id < ?", before],
        ["id in (select id from runs where namespace = ? and score <= ?)", namespace, selection.maxScore],
        ...metadata.map(
          (pair): Condition => [
            "id in (select run_id from run_metadata where namespace = ? and name = ? and value = ?)",
            namespace,
            ...pair.map(searchable),
          ],
        ),
      ];
      // A partial index serves only a literal. The status is one of a closed set, not a caller's text.
      if (status) conditions.push([`status = '${status}'`]);
      const { sql, parameters } = where(conditions);
      const from = `runs ${sql} order by id desc`;
      const bytes = `octet_length(run) + coalesce(octet_length(feedback), 0) +
        case when status = 'waiting' then coalesce(question_bytes, 0) else 0 end`;
      return readPage<RunRow>(database, { columns, from, parameters, bytes }, limit);
    },

    async countQueued(): Promise<number> {
      const row = await database.get<{ runs: number }>("select count(*) as runs from runs where status = 'queued'");
      return row?.runs ?? 0;
    },

    async owners(): Promise<string[]> {
      const rows = await database.all<{ owner: string }>("select distinct owner from runs where status = 'running'");
      return rows.map(({ owner }) => owner);
    },

    /** They are read as one text, since there is one for each open stream, and so many rows would hold the event loop. */
    async ownedBy(owner: string): Promise<{ id: string; epoch: number }[]> {
      const sql = "select string_agg(id || ' ' || epoch, ',') as runs from runs where status = 'running' and owner = ?";
      const { runs } = (await database.get<{ runs: string | null }>(sql, [owner])) ?? {};
      return (runs?.split(",") ?? []).map((run) => {
        const [id = "", epoch] = run.split(" ");
        return { id, epoch: Number(epoch) };
      });
    },

    /** The runs that have waited longest, since before a time. */
    waitingSince: (time: number) =>
      database.all<{ id: string; epoch: number }>(
        "select id, epoch from runs where status = 'waiting' and changed_at < ? order by changed_at limit 100",
        [time],
      ),

    removeOfUser: (namespace: string, user: string) =>
      deleteInBatches(
        database,
        "delete from runs where id in (select id from runs where namespace = ? and user_id = ? limit 100)",
        [namespace, user],
      ),

    removeEndedBefore: (time: number) =>
      deleteInBatches(
        database,
        `delete from runs where id in (select id from runs where id < ? and changed_at < ? and not (${unfinished}) limit 100)`,
        [firstIdAt(time), Math.floor(time)],
      ),
  };
}
