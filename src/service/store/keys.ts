import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { KeyFilter } from "../../../schemas/key.js";
import type { Rights } from "../../../schemas/rights.js";
import type { Database, Parameter } from "./database.js";
import { readPage } from "./read-page.js";
import { deleteInBatches, where } from "./where.js";

export interface KeyRecord {
  id: string;
  namespace: string;
  made_by: string | null;
  rights: Rights;
}

type KeyRow = Omit<KeyRecord, "rights"> & { rights: string };

const columns = "id, namespace, made_by, rights";
const recordOf = (row: KeyRow): KeyRecord => ({ ...row, rights: fromJson(row.rights) });

export type KeyStore = ReturnType<typeof keyStore>;

export function keyStore(database: Database) {
  /** Says whether there were any. */
  async function revoke(condition: string, parameters: Parameter[]): Promise<boolean> {
    const unmet = await database.commit([
      { sql: `delete from api_keys where ${condition}`, parameters, orElse: "none" },
      { sql: "update key_revocations set total = total + 1", parameters: [] },
    ]);
    return unmet === undefined;
  }

  return {
    /** Says whether it was added: a key that goes with its maker needs that one to be there. */
    async add({ id, namespace, made_by, rights }: KeyRecord, digest: string, goesWithMaker: boolean): Promise<boolean> {
      const parent = goesWithMaker ? made_by : null;
      const lock = database.dialect === "postgres" ? " for share" : "";
      const findMaker = { sql: `select 1 from api_keys where id = ?${lock}`, parameters: [parent], orElse: "revoked" };
      const insert = {
        sql: `insert into api_keys (${columns}, digest, parent_id, user_id, expires_at) values (?, ?, ?, ?, ?, ?, ?, ?)`,
        parameters: [
          id,
          namespace,
          made_by,
          toJson(rights),
          digest,
          parent,
          rights.user ?? null,
          rights.expiresAt ?? null,
        ],
      };
      return (await database.commit(goesWithMaker ? [findMaker, insert] : [insert])) === undefined;
    },

    async withDigest(digest: string): Promise<Rights | undefined> {
      const row = await database.get<KeyRow>(`select ${columns} from api_keys where digest = ?`, [digest]);
      return row && recordOf(row).rights;
    },

    async get(namespace: string, id: string, maker: string | undefined): Promise<KeyRecord | undefined> {
      const { sql, parameters } = where([
        ["namespace = ? and id = ?", namespace, id],
        ["made_by = ?", maker],
      ]);
      const row = await database.get<KeyRow>(`select ${columns} from api_keys ${sql}`, parameters);
      return row && recordOf(row);
    },

    async list(namespace: string, { user, cursor, limit }: KeyFilter, maker: string | undefined) {
      const { sql, parameters } = where([
        ["namespace = ?", namespace],
        ["user_id = ?", user],
        ["parent_id = ?", maker],
        ["id < ?", cursor],
      ]);
      const query = { columns, from: `api_keys ${sql} order by id desc`, parameters, bytes: "octet_length(rights)" };
      const page = await readPage<KeyRow>(database, query, limit);
      return { ...page, rows: page.rows.map(recordOf) };
    },

    remove: (id: string) => revoke("id = ?", [id]),

    removeOfUser: (namespace: string, user: string) => revoke("namespace = ? and user_id = ?", [namespace, user]),

    removeExpiredBefore: (time: number) =>
      deleteInBatches(
        database,
        "delete from api_keys where id in (select id from api_keys where expires_at < ? limit 500)",
        [time],
      ),

    async countRevocations(): Promise<number> {
      return (await database.get<{ total: number }>("select total from key_revocations"))?.total ?? 0;
    },
  };
}
