import type { Canary } from "../../../schemas/chain.js";
import type { PageQuery } from "../../../schemas/page.js";
import type { Database, Statement } from "./database.js";
import { readPage } from "./read-page.js";
import { rememberedRows } from "./remembered-rows.js";
import { firstIdAt, newId } from "./time-ids.js";
import { deleteInBatches, where } from "./where.js";

export interface VersionKey {
  name: string;
  version: number;
}

export interface VersionRow extends VersionKey {
  digest: string;
  created_at: number;
  /** JSON: what the check derived when it was stored. */
  summary: string;
}

export interface AliasTarget {
  version: number;
  canary?: Canary;
}

interface AliasRow {
  version: number;
  canary_version: number | null;
  canary_percent: number;
}

const aliasColumns = "version, canary_version, canary_percent";
const versionColumns = "v.name, v.version, v.digest, v.created_at, v.summary";
const versionBytes = "octet_length(v.summary)";
const ofChain = "namespace = ? and name = ?";

export type ChainStore = ReturnType<typeof chainStore>;

/** Chains, their immutable versions, and their aliases. */
export function chainStore(database: Database) {
  const refs = rememberedRows(database);
  return {
    /** The version that a name, a number or an alias stands for now. */
    async resolve(namespace: string, name: string, at: string | number | undefined): Promise<number | undefined> {
      const sql = {
        latest: `select last_version as version from chains where ${ofChain} and change_id is not null`,
        number: `select version from chain_versions where ${ofChain} and version = ? and deleted_at is null`,
        alias: `select version from chain_aliases where ${ofChain} and alias = ?`,
      }[at === undefined ? "latest" : typeof at === "number" ? "number" : "alias"];
      const row = await refs.get<{ version: number }>(
        sql,
        at === undefined ? [namespace, name] : [namespace, name, at],
      );
      return row?.version;
    },

    /** The highest number so far, even of a deleted chain, with its digest unless it is deleted. */
    last: (namespace: string, name: string) =>
      database.get<{ version: number; digest: string | null }>(
        `select c.last_version as version, v.digest from chains c left join chain_versions v
           on v.namespace = c.namespace and v.name = c.name and v.version = c.last_version and v.deleted_at is null
         where c.namespace = ? and c.name = ?`,
        [namespace, name],
      ),

    /** A deleted version is found too, for as long as something needs it. */
    version: (namespace: string, { name, version }: VersionKey) =>
      database.get<VersionRow & { spec: string }>(
        `select ${versionColumns}, v.spec from chain_versions v where ${ofChain} and version = ?`,
        [namespace, name, version],
      ),

    /** Says whether it was added: another request may have taken the number. */
    async add(namespace: string, row: VersionRow & { spec: string }, pins: VersionKey[]): Promise<boolean> {
      const { name, version } = row;
      const unmet = await refs.commit([
        {
          sql: `insert into chains (namespace, name, last_version, change_id) values (?, ?, ?, ?)
                on conflict (namespace, name) do update set last_version = excluded.last_version, change_id = excluded.change_id
                where chains.last_version = excluded.last_version - 1`,
          parameters: [namespace, name, version, newId()],
          orElse: "taken",
        },
        {
          sql: "insert into chain_versions (namespace, name, version, digest, created_at, summary, spec) values (?, ?, ?, ?, ?, ?, ?)",
          parameters: [namespace, name, version, row.digest, row.created_at, row.summary, row.spec],
        },
        ...pins.map((pin) => ({
          sql: "insert into chain_pins (namespace, name, version, pinned_name, pinned_version) values (?, ?, ?, ?, ?)",
          parameters: [namespace, name, version, pin.name, pin.version],
        })),
      ]);
      return unmet === undefined;
    },

    latestVersions(namespace: string, { limit, cursor }: PageQuery) {
      const { sql, parameters } = where([
        ["c.namespace = ?", namespace],
        ["c.change_id is not null"],
        ["c.change_id < ?", cursor],
      ]);
      const from = `chains c
         join chain_versions v on v.namespace = c.namespace and v.name = c.name and v.version = c.last_version
         ${sql} order by c.change_id desc`;
      const query = { columns: `${versionColumns}, c.change_id`, from, parameters, bytes: versionBytes };
      return readPage<VersionRow & { change_id: string }>(database, query, limit);
    },

    versions(namespace: string, name: string, limit: number, below: number | undefined) {
      const { sql, parameters } = where([[ofChain, namespace, name], ["deleted_at is null"], ["version < ?", below]]);
      const from = `chain_versions v ${sql} order by version desc`;
      return readPage<VersionRow>(database, { columns: versionColumns, from, parameters, bytes: versionBytes }, limit);
    },

    async aliases(namespace: string, name: string): Promise<[alias: string, target: AliasTarget][]> {
      const sql = `select alias, ${aliasColumns} from chain_aliases where ${ofChain} order by alias`;
      const rows = await database.all<AliasRow & { alias: string }>(sql, [namespace, name]);
      return rows.map((row) => [row.alias, targetOf(row)]);
    },

    async alias(namespace: string, name: string, alias: string): Promise<AliasTarget | undefined> {
      const sql = `select ${aliasColumns} from chain_aliases where ${ofChain} and alias = ?`;
      const row = await refs.get<AliasRow>(sql, [namespace, name, alias]);
      return row && targetOf(row);
    },

    /** Says whether it moved: it does only from where the caller saw it, and only to a version that is still there. */
    async moveAlias(
      namespace: string,
      alias: string,
      from: number | undefined,
      to: VersionKey & AliasTarget,
    ): Promise<boolean> {
      const { version = null, percent = null } = to.canary ?? {};
      const unmet = await refs.commit([
        lockChain(namespace, to.name),
        {
          sql: `insert into chain_aliases (namespace, name, alias, ${aliasColumns})
                select namespace, name, ?, version, ?, ? from chain_versions where ${ofChain} and version = ? and deleted_at is null
                on conflict (namespace, name, alias) do update
                set version = excluded.version, canary_version = excluded.canary_version, canary_percent = excluded.canary_percent
                where chain_aliases.version = ?`,
          parameters: [alias, version, percent, namespace, to.name, to.version, from ?? 0],
          orElse: "moved",
        },
      ]);
      return unmet === undefined;
    },

    async removeAlias(namespace: string, name: string, alias: string): Promise<boolean> {
      const sql = `delete from chain_aliases where ${ofChain} and alias = ?`;
      return (await refs.commit([{ sql, parameters: [namespace, name, alias], orElse: "absent" }])) === undefined;
    },

    /** Hides the chain. Its versions stay until `purge` finds that nothing needs them. */
    async remove(namespace: string, name: string): Promise<boolean> {
      const unmet = await refs.commit([
        {
          sql: `update chains set change_id = null where ${ofChain} and change_id is not null`,
          parameters: [namespace, name],
          orElse: "absent",
        },
        {
          sql: `update chain_versions set deleted_at = ? where ${ofChain} and deleted_at is null`,
          parameters: [Date.now(), namespace, name],
        },
        { sql: `delete from chain_aliases where ${ofChain}`, parameters: [namespace, name] },
      ]);
      return unmet === undefined;
    },

    /** Erases the versions that were deleted before this time, unless a stored chain or an unfinished run may need them. */
    async purge(deletedBefore: number): Promise<void> {
      const statuses = ["queued", "running", "waiting"].map(
        (status) => `select min(id) as id from runs where status = '${status}'`,
      );
      const oldest = await database.get<{ id: string | null }>(
        `select min(id) as id from (${statuses.join(" union all ")}) as unfinished`,
      );
      if (oldest?.id && oldest.id < firstIdAt(deletedBefore)) return;
      await deleteInBatches(
        database,
        `delete from chain_versions where (namespace, name, version) in (
           select namespace, name, version from chain_versions v where deleted_at < ? and not exists (
             select 1 from chain_pins p where p.namespace = v.namespace and p.pinned_name = v.name and p.pinned_version = v.version)
           limit 100)`,
        [deletedBefore],
      );
    },
  };
}

function targetOf({ version, canary_version, canary_percent: percent }: AliasRow): AliasTarget {
  return { version, canary: canary_version === null ? undefined : { version: canary_version, percent } };
}

/** Holds the chain's row for the rest of the commit, so that it is not deleted meanwhile. */
function lockChain(namespace: string, name: string): Statement {
  return {
    sql: `update chains set last_version = last_version where ${ofChain} and change_id is not null`,
    parameters: [namespace, name],
    orElse: "absent",
  };
}
