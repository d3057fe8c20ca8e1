import type { Database, Statement } from "./database.js";

/** What keeps a blob in the store. Deleting the last holder deletes the blob in the same commit. */
export type BlobHolder = { namespace: string } & ({ run: string } | { conversation: string });

export interface BlobRow {
  /** The SHA-256 of the content, in hex. */
  digest: string;
  content: Buffer;
}

/** Stores the content unless its namespace has it already, and has the holder keep it. */
export function putBlob(holder: BlobHolder, { digest, content }: BlobRow): Statement[] {
  const put = {
    // The update changes nothing. It locks the row, against a commit that is deleting its last holder.
    sql: `insert into blobs (namespace, digest, content) values (?, ?, ?)
          on conflict (namespace, digest) do update set digest = excluded.digest where false`,
    parameters: [holder.namespace, digest, content],
  };
  return [put, addHold(holder, digest)];
}

function addHold(holder: BlobHolder, digest: string): Statement {
  const [run, conversation] = "run" in holder ? [holder.run, null] : [null, holder.conversation];
  return {
    sql: "insert into blob_holds (namespace, digest, run_id, conversation_id) values (?, ?, ?, ?) on conflict do nothing",
    parameters: [holder.namespace, digest, run, conversation],
  };
}

/** Those of the blobs that the namespace has, in no order. */
export async function readBlobs(database: Database, namespace: string, digests: Iterable<string>): Promise<BlobRow[]> {
  const wanted = [...digests];
  const rows: BlobRow[] = [];
  while (wanted.length > 0) {
    const some = wanted.splice(0, digestsInAQuery);
    const sql = `select digest, content from blobs where namespace = ? and digest in (${some.map(() => "?")})`;
    rows.push(...(await database.all<BlobRow>(sql, [namespace, ...some])));
  }
  return rows;
}

/** Each count is a statement of its own to prepare, so there are few. */
const digestsInAQuery = 16;
