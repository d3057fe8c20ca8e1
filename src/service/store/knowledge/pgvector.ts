import type { Database } from "../database.js";
import type { BaseRow } from "./bases.js";
import { Sql, sql } from "./sql.js";

/** Below this a scan is as fast as an index, and uploads are faster without one. */
const leastChunks = 5000;
const mostDimensions = 4000;
/** How many vectors a search of the index keeps in view, and gives. More find more of the true nearest, and take longer. */
const breadth = 400;

export interface Pgvector {
  /** The schema that it is in, which need not be on the search path. */
  home: string;
  /** From version 0.7 on. */
  has_halfvec: number;
}

type Indexed = Pick<BaseRow, "id" | "dimensions">;

export function findPgvector(database: Database): Promise<Pgvector | undefined> {
  return database.get(`
    select extnamespace::regnamespace::text as home,
      exists (select from pg_type where typname = 'halfvec' and typnamespace = extnamespace) as has_halfvec
    from pg_extension where extname = 'vector'`);
}

/** Each large base has an HNSW index of its own, so that other bases' vectors never crowd out its own. */
function indexOf({ home }: Pgvector, { id, dimensions }: Indexed) {
  return {
    name: `knowledge_nearest_${id}_${dimensions}`,
    rows: `base = ${id} and cardinality(embedding) = ${dimensions}`,
    keyOf: (vector: Sql) =>
      sql`${new Sql(home)}.l2_normalize(${vector}::${new Sql(home)}.vector)::${new Sql(`${home}.halfvec(${dimensions})`)}`,
  };
}

const embedding = new Sql("embedding");

export function nearestByIndex(pgvector: Pgvector, base: BaseRow, query: Float32Array): Sql | undefined {
  if (!pgvector.has_halfvec || base.index_version === 1 || base.chunks < leastChunks) return undefined;
  const { name, rows, keyOf } = indexOf(pgvector, base);
  // Both conditions are worked out once, before the scan, and the setting lasts for this statement.
  return sql`
    select id, embedding from knowledge_vectors
    where ${new Sql(rows)} and exists (select from pg_index where indexrelid = to_regclass(${name}) and indisvalid)
      and (select set_config('hnsw.ef_search', ${String(breadth)}, true)) is not null
    order by ${keyOf(embedding)} operator(${new Sql(pgvector.home)}.<#>) ${keyOf(sql`${`[${query}]`}`)}
    limit ${new Sql(String(breadth))}`;
}

/** Builds the indexes that are missing and drops those of no use, without holding up uploads. One replica does at a time. */
export async function maintainIndexes(database: Database, url: string, signal: AbortSignal): Promise<void> {
  if ((await changesWanted(database)).length === 0) return;
  const { withOwnConnection } = await import("../postgres/own-connection.js");
  await withOwnConnection(database, url, signal, async (client) => {
    const { rows } = await client.query("select pg_try_advisory_lock(hashtext('chainyard vector indexes')) as is_ours");
    if (!rows[0]?.is_ours) return;
    // A parallel build needs as much shared memory, which containers seldom have.
    await client.query("set maintenance_work_mem = '256MB'; set max_parallel_maintenance_workers = 0");
    for (const change of await changesWanted(database)) {
      signal.throwIfAborted();
      await client.query(change);
    }
  });
}

async function changesWanted(database: Database): Promise<string[]> {
  const pgvector = await findPgvector(database);
  if (!pgvector?.has_halfvec) return [];
  const bases = await database.all<Indexed>(
    `select id, dimensions from knowledge_bases
     where name is not null and index_version > 1 and chunks >= ? and dimensions <= ?`,
    [leastChunks, mostDimensions],
  );
  const built = await database.all<{ name: string; is_valid: number }>(`
    select relname::text as name, indisvalid as is_valid from pg_index join pg_class on pg_class.oid = indexrelid
    where indrelid = 'knowledge_vectors'::regclass and relname like 'knowledge_nearest_%'`);
  const wanted = bases.map((base) => indexOf(pgvector, base));
  // A build that was cut short leaves an index that is not valid.
  const kept = built.filter(({ name, is_valid }) => is_valid && wanted.some((index) => index.name === name));
  return [
    ...built.filter((index) => !kept.includes(index)).map(({ name }) => `drop index concurrently if exists ${name}`),
    ...wanted
      .filter(({ name }) => !kept.some((index) => index.name === name))
      .map(
        ({ name, rows, keyOf }) => `create index concurrently ${name} on knowledge_vectors
          using hnsw ((${keyOf(embedding).sql}) ${pgvector.home}.halfvec_ip_ops) where ${rows}`,
      ),
  ];
}
