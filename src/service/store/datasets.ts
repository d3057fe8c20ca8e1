import { yieldIfDue } from "../../base/bounded/time-slice.js";
import type { Database, Statement } from "./database.js";
import { holdNamedIn } from "./files.js";
import { insertRows } from "./insert-rows.js";
import { readPage } from "./read-page.js";
import { firstIdAt } from "./time-ids.js";
import { deleteInBatches, where } from "./where.js";

export interface DatasetRow {
  name: string;
  version: number;
  list_id: string;
  length: number;
  cases: number;
  digest: string | null;
  created_at: number;
}

export interface CaseRow {
  position: number;
  case_id: string;
  user_id: string | null;
  place: string | null;
  data: string;
}

export const casesAtATime = 250;

const columns = "name, version, list_id, length, cases, digest, created_at";

function insertCases(namespace: string, listId: string, rows: CaseRow[]): Statement[] {
  const inserting = insertRows(
    "cases (list_id, position, namespace, case_id, user_id, place, data)",
    rows.map((row) => [listId, row.position, namespace, row.case_id, row.user_id, row.place, row.data]),
  );
  const holding = rows.flatMap(({ data, user_id }) =>
    holdNamedIn(data, { namespace, id: listId, user: user_id ?? undefined }),
  );
  return [...inserting, ...holding];
}

/** Erases the cases that were made from a user's runs, in data sets and in batches. */
export function eraseCases(namespace: string, user: string): Statement[] {
  const theirs = "from cases where cases.namespace = ? and user_id = ?";
  const inVersion = "cases.list_id = dataset_versions.list_id and position <= length";
  return [
    {
      sql: `update dataset_versions set cases = cases - (select count(*) ${theirs} and ${inVersion})
            where list_id in (select list_id ${theirs})`,
      parameters: [namespace, user, namespace, user],
    },
    { sql: `delete ${theirs}`, parameters: [namespace, user] },
    { sql: "delete from batch_cases where namespace = ? and user_id = ?", parameters: [namespace, user] },
  ];
}

export type DatasetStore = ReturnType<typeof datasetStore>;

/** Data sets, their versions and their cases. */
export function datasetStore(database: Database) {
  async function dropList(id: string): Promise<void> {
    const some = "select position from cases where list_id = ? limit 500";
    await deleteInBatches(database, `delete from cases where list_id = ? and position in (${some})`, [id, id]);
    await database.commit([{ sql: "delete from case_lists where id = ?", parameters: [id] }]);
  }

  return {
    dropList,

    /** With no version, the latest. */
    get(namespace: string, name: string, version?: number) {
      const { sql, parameters } = where([
        ["namespace = ?", namespace],
        ["name = ?", name],
        ["version = ?", version],
      ]);
      return database.get<DatasetRow>(
        `select ${columns} from dataset_versions ${sql} order by version desc limit 1`,
        parameters,
      );
    },

    latestVersions: (namespace: string, after: string, limit: number) =>
      readPage<DatasetRow>(
        database,
        {
          columns,
          from: `datasets join dataset_versions using (namespace, name)
               where namespace = ? and name > ? and version = last_version order by name`,
          parameters: [namespace, after],
          bytes: "octet_length(name)",
        },
        limit,
      ),

    async lastVersion(namespace: string, name: string): Promise<number> {
      const sql = "select last_version from datasets where namespace = ? and name = ?";
      return (await database.get<{ last_version: number }>(sql, [namespace, name]))?.last_version ?? 0;
    },

    cases: ({ list_id, length }: DatasetRow, after: number, limit: number) =>
      readPage<CaseRow>(
        database,
        {
          columns: "position, case_id, user_id, place, data",
          from: "cases where list_id = ? and position > ? and position <= ? order by position",
          parameters: [list_id, after, length],
          bytes: "octet_length(data)",
        },
        limit,
      ),

    async hasCase(listId: string, caseId: string, length: number): Promise<boolean> {
      const sql = "select position from cases where list_id = ? and case_id = ? and position <= ?";
      return (await database.get(sql, [listId, caseId, length])) !== undefined;
    },

    /** Adds to a list that no version refers to yet, which starts with its first cases. */
    async upload(namespace: string, listId: string, rows: CaseRow[]): Promise<void> {
      const start = { sql: "insert into case_lists (id) values (?) on conflict do nothing", parameters: [listId] };
      await database.commit([start, ...insertCases(namespace, listId, rows)]);
    },

    /** Adds a version, with the cases that it adds to its list. It says whether that version was still the next. */
    async publish(namespace: string, row: Omit<DatasetRow, "cases">, added: CaseRow[] = []): Promise<boolean> {
      const { name, version, list_id, length, digest, created_at } = row;
      const inserting: Statement[][] = [];
      for (let first = 0; first < added.length; first += casesAtATime) {
        await yieldIfDue(added);
        inserting.push(insertCases(namespace, list_id, added.slice(first, first + casesAtATime)));
      }
      const unmet = await database.commit([
        {
          sql: `insert into datasets (namespace, name, last_version) values (?, ?, ?) on conflict (namespace, name)
                do update set last_version = excluded.last_version where datasets.last_version = excluded.last_version - 1`,
          parameters: [namespace, name, version],
          orElse: "taken",
        },
        { sql: "update case_lists set id = id where id = ?", parameters: [list_id], orElse: "deleted" },
        ...inserting.flat(),
        {
          sql: `insert into dataset_versions (namespace, ${columns})
                values (?, ?, ?, ?, ?, (select count(*) from cases where list_id = ?), ?, ?)`,
          parameters: [namespace, name, version, list_id, length, list_id, digest, created_at],
        },
      ]);
      return unmet === undefined;
    },

    /** Says whether there was such a data set. */
    async remove(namespace: string, name: string): Promise<boolean> {
      const its = "from dataset_versions where namespace = ? and name = ?";
      const lists = await database.all<{ list_id: string }>(`select distinct list_id ${its}`, [namespace, name]);
      await database.commit([{ sql: `delete ${its}`, parameters: [namespace, name] }]);
      for (const { list_id } of lists) await dropList(list_id);
      return lists.length > 0;
    },

    /** Removes what uploads and deletions that began before this time left behind when they were cut short. */
    async removeUnusedBefore(time: number): Promise<void> {
      const unused = await database.all<{ id: string }>(
        `select id from case_lists
         where id < ? and not exists (select 1 from dataset_versions where list_id = case_lists.id)`,
        [firstIdAt(time)],
      );
      for (const { id } of unused) await dropList(id);
    },
  };
}
