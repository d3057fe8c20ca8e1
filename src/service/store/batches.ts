import { toJson } from "../../../schemas/json-text.js";
import type { RunStatus } from "../../../schemas/run.js";
import type { Tokens } from "../../../schemas/run-request.js";
import type { Database, Statement } from "./database.js";
import { readPage } from "./read-page.js";
import { deleteInBatches, where } from "./where.js";

export type JobKind = "batch" | "optimization";

/** A batch or an optimization. `error`, `tally`, `request` and `tokens` are JSON. */
export interface BatchRow {
  id: string;
  namespace: string;
  kind: JobKind;
  /** The optimization that a batch is a part of. */
  parent_id: string | null;
  status: RunStatus | "draft";
  request_digest: string | null;
  epoch: number;
  started_at: number;
  changed_at: number;
  error: string | null;
  tally: string;
  request: string;
  tokens: string | null;
}

type Lease = Pick<BatchRow, "id" | "epoch">;

const columns =
  "id, namespace, kind, parent_id, status, request_digest, epoch, started_at, changed_at, error, tally, request, tokens";
const unfinished = "status in ('queued', 'running', 'waiting')";
const ended = "status in ('succeeded', 'failed', 'cancelled')";

/** A write that fails with "stale" once someone else has taken or changed the batch. */
function update({ id, epoch }: Lease, changes: string, parameters: Statement["parameters"]): Statement {
  return {
    sql: `update batches set ${changes}, changed_at = ? where id = ? and epoch = ?`,
    parameters: [...parameters, Date.now(), id, epoch],
    orElse: "stale",
  };
}

export function saveTally(lease: Lease, tally: string): Statement {
  return update(lease, "tally = ?", [tally]);
}

export function endBatch(lease: Lease, { status, error }: Pick<BatchRow, "status" | "error">): Statement {
  return update(lease, "status = ?, error = ?, owner = null, tokens = null, epoch = epoch + 1", [status, error]);
}

/** Gives a batch up for now. One that has been asked to stop is queued, so that its end is seen to. */
export function releaseBatch(lease: Lease, status: "queued" | "waiting"): Statement {
  const changes = "status = case when error is null then ? else 'queued' end, owner = null, epoch = epoch + 1";
  return update(lease, changes, [status]);
}

/** Queues a draft, or a batch that has ended. */
export function queueBatch(row: Lease & Pick<BatchRow, "tally" | "request">, tokens: Tokens | undefined): Statement {
  const changes =
    "status = 'queued', error = null, epoch = epoch + 1, started_at = ?, tally = ?, request = ?, tokens = ?";
  return update(row, changes, [Date.now(), row.tally, row.request, tokens ? toJson(tokens) : null]);
}

/** It fails with "taken" where another batch holds the key. */
export function takeKey({ id, namespace }: Pick<BatchRow, "id" | "namespace">, key: string, digest: string): Statement {
  return {
    sql: `update batches set idempotency_key = ?, request_digest = ?
          where id = ? and not exists (select 1 from batches where namespace = ? and idempotency_key = ?)`,
    parameters: [key, digest, id, namespace, key],
    orElse: "taken",
  };
}

/** Fails with "stale" where the optimization is no longer this replica's, or has been asked to stop. */
export function joinParent(id: string, parent: Lease, digest: string): Statement[] {
  const held = "update batches set epoch = epoch where id = ? and epoch = ? and error is null";
  return [
    { sql: held, parameters: [parent.id, parent.epoch], orElse: "stale" },
    { sql: "update batches set parent_id = ?, request_digest = ? where id = ?", parameters: [parent.id, digest, id] },
  ];
}

/**
 * Erases the optimizations that hold a case of a user's, since it may be an example in any of their specs and traces.
 * Their batches are left as empty drafts, which a sweep removes with any run that was starting just then.
 */
export function eraseOptimizations(namespace: string, user: string): Statement[] {
  const theirs = `select id from batches where kind = 'optimization'
                  and id in (select batch_id from batch_cases where namespace = ? and user_id = ?)`;
  const parts = `select id from batches where parent_id in (${theirs})`;
  return [
    `update batches set epoch = epoch + 1 where id in (${theirs})`,
    `update batches set status = 'draft', epoch = epoch + 1, changed_at = 0, request = '', error = null, tokens = null
     where id in (${parts})`,
    `delete from runs where batch_id in (${parts})`,
    `delete from batch_cases where batch_id in (${parts})`,
    `delete from batches where id in (${theirs})`,
  ].map((sql) => ({ sql, parameters: [namespace, user] }));
}

export type BatchStore = ReturnType<typeof batchStore>;

export function batchStore(database: Database) {
  const change = async (sql: string, parameters: Statement["parameters"]) =>
    (await database.commit([{ sql, parameters, orElse: "none" }])) === undefined;

  const partsOf = (id: string) =>
    database.all<Lease & Pick<BatchRow, "request_digest">>(
      "select id, epoch, request_digest from batches where parent_id = ?",
      [id],
    );

  /** Deletes a batch with its cases, its runs and its parts, and says whether it was still as it had been read. */
  async function remove(lease: Lease): Promise<boolean> {
    const { id } = lease;
    if (await database.commit([update(lease, "status = 'draft', idempotency_key = null, epoch = epoch + 1", [])]))
      return false;
    for (const part of await partsOf(id)) await remove(part);
    await deleteInBatches(database, "delete from runs where id in (select id from runs where batch_id = ? limit 100)", [
      id,
    ]);
    const some = "select position from batch_cases where batch_id = ? limit 500";
    await deleteInBatches(database, `delete from batch_cases where batch_id = ? and position in (${some})`, [id, id]);
    return change("delete from batches where id = ?", [id]);
  }

  return {
    get: (id: string) => database.get<BatchRow>(`select ${columns} from batches where id = ?`, [id]),

    withKey: (namespace: string, key: string) =>
      database.get<BatchRow>(`select ${columns} from batches where namespace = ? and idempotency_key = ?`, [
        namespace,
        key,
      ]),

    releaseKey: (id: string) => change("update batches set idempotency_key = null where id = ?", [id]),

    list(namespace: string, kind: JobKind, before: string | undefined, limit: number) {
      const { sql, parameters } = where([
        ["namespace = ?", namespace],
        ["kind = ?", kind],
        ["status <> 'draft' and parent_id is null"],
        ["id < ?", before],
      ]);
      const bytes = "octet_length(request) + octet_length(tally)";
      return readPage<BatchRow>(
        database,
        { columns, from: `batches ${sql} order by id desc`, parameters, bytes },
        limit,
      );
    },

    /** The batches that an optimization has started. */
    partsOf,

    draft: (id: string, namespace: string, kind: JobKind) =>
      change(
        `insert into batches (id, namespace, kind, status, epoch, started_at, changed_at, tally, request)
         values (?, ?, ?, 'draft', 0, 0, ?, '', '')`,
        [id, namespace, kind, Date.now()],
      ),

    /** The batches that a replica drives or should drive. One that waits counts once a case of it can go on. */
    active: () =>
      database.all<Lease & { namespace: string; kind: JobKind; owner: string | null }>(
        `select id, epoch, namespace, kind, owner from batches where status in ('queued', 'running') or (status = 'waiting' and (
           select count(*) = 0 or count(*) > count(runs.id) from batch_cases
           left join runs on runs.id = last_run_id and runs.status = 'waiting'
           where batch_cases.batch_id = batches.id and state = 'pending' and last_run_id is not null))
         order by id`,
      ),

    claim: async (lease: Lease, owner: string) =>
      (await database.commit([update(lease, "status = 'running', owner = ?, epoch = epoch + 1", [owner])])) ===
      undefined,

    /** After this, no run of the batch can be started. */
    askToStop: (id: string, error: string) =>
      change(
        `update batches set error = ?, status = case when status = 'waiting' then 'queued' else status end
         where id = ? and error is null and ${unfinished}`,
        [error, id],
      ),

    /** Drafts that were cut short, and batches that have ended, from before these times. */
    expired: (kind: JobKind, draftedBefore: number, endedBefore: number) =>
      database.all<Lease>(
        `select id, epoch from batches where kind = ?
         and ((status = 'draft' and changed_at < ?) or (${ended} and parent_id is null and changed_at < ?)) limit 100`,
        [kind, Math.floor(draftedBefore), Math.floor(endedBefore)],
      ),

    remove,
  };
}
