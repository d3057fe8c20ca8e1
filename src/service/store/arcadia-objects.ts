import type { Database, Statement } from "./database.js";

export interface ArcadiaObjectRow {
  kind: string;
  name: string;
  /** JSON. */
  spec: string;
  chain_digest: string | null;
}

/** The objects of earlier imports. An Application is left out once its chain is deleted. */
export function rememberedObjects(database: Database, namespace: string) {
  return database.all<ArcadiaObjectRow & { latest_digest: string | null }>(
    `select o.kind, o.name, o.spec, o.chain_digest, v.digest as latest_digest from arcadia_objects o
     left join chains c on c.namespace = o.namespace and c.name = o.name and o.chain_digest is not null
     left join chain_versions v
       on v.namespace = c.namespace and v.name = c.name and v.version = c.last_version and v.deleted_at is null
     where o.namespace = ? and (o.chain_digest is null or v.digest is not null) order by o.kind, o.name`,
    [namespace],
  );
}

export function rememberObject(namespace: string, { kind, name, spec, chain_digest }: ArcadiaObjectRow): Statement {
  return {
    sql: `insert into arcadia_objects (namespace, kind, name, spec, chain_digest) values (?, ?, ?, ?, ?)
          on conflict (namespace, kind, name) do update set spec = excluded.spec, chain_digest = excluded.chain_digest`,
    parameters: [namespace, kind, name, spec, chain_digest],
  };
}
