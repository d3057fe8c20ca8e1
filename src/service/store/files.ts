import type { Database, Statement } from "./database.js";
import { firstIdAt, timeId } from "./time-ids.js";
import { deleteInBatches } from "./where.js";

export interface FileRow {
  id: string;
  sha256: string;
  user_id: string | null;
  conversation_id: string | null;
  name: string | null;
  media_type: string;
  bytes: number;
  damage: string | null;
}

/** What keeps a file's content in the store: a column of `blob_holds`, and the holder's id. */
export interface FileHolder {
  namespace: string;
  by: "run_id" | "conversation_id" | "file_id" | "list_id" | "batch_id";
  id: string;
  /** For a list or a batch: the user with whom the case is erased. */
  user?: string;
}

/** Both drivers copy a value several times, so a large file is written and read in pieces. */
const pieceBytes = 256 * 1024;

/** A text that a run stores may have the same content, and so the same SHA-256. */
const digestFor = (sha256: string) => `file:${sha256}`;

/** Stores the content unless the namespace has it already. A hold must follow in the same commit. */
export function putContent(namespace: string, sha256: string, content: Buffer): Statement[] {
  const key = [namespace, digestFor(sha256)];
  const statements: Statement[] = [
    {
      // The update changes nothing. It locks the row, against a commit that is deleting its last holder.
      sql: `insert into blobs (namespace, digest, content) values (?, ?, ?)
            on conflict (namespace, digest) do update set digest = excluded.digest where false`,
      parameters: [...key, Buffer.alloc(0)],
    },
  ];
  for (let at = 0; at < content.length; at += pieceBytes) {
    statements.push({
      sql: "insert into file_pieces (namespace, digest, position, content) values (?, ?, ?, ?) on conflict do nothing",
      parameters: [...key, at, content.subarray(at, at + pieceBytes)],
    });
  }
  return statements;
}

/** Has the holder keep the content, if it is still there. */
export function holdContent({ namespace, by, id, user }: FileHolder, sha256: string): Statement[] {
  const key = [namespace, digestFor(sha256)];
  const ofBlob = "namespace = ? and digest = ?";
  return [
    // It locks the row, as `putContent` does.
    { sql: `update blobs set content = content where ${ofBlob}`, parameters: key },
    {
      sql: `insert into blob_holds (namespace, digest, ${by}, case_user) select namespace, digest, ?, ? from blobs where ${ofBlob}
            on conflict do nothing`,
      parameters: [id, user ?? null, ...key],
    },
  ];
}

/** A data set knows no chain, and so no types. Whatever in a case's JSON names a file of the namespace is taken for one. */
export function holdNamedIn(json: string, { namespace, id, user }: Omit<FileHolder, "by">): Statement[] {
  const digests = Array.from(json.matchAll(/"sha256":"([\da-f]{64})"/g), ([, sha256 = ""]) => sha256);
  return [
    ...digests.flatMap((sha256) => holdContent({ namespace, by: "list_id", id, user }, sha256)),
    ...Array.from(json.matchAll(new RegExp(timeId, "g")), ([upload]) => ({
      sql: `insert into blob_holds (namespace, digest, list_id, case_user) select namespace, digest, ?, ? from files
            where namespace = ? and id = ? on conflict do nothing`,
      parameters: [id, user ?? null, namespace, upload],
    })),
  ];
}

/** Has a conversation keep a file too, if its run holds that file. */
export function passToConversation(
  { namespace, run }: { namespace: string; run: { id: string } },
  conversation: string,
  { sha256 }: { sha256: string },
): Statement {
  return {
    sql: `insert into blob_holds (namespace, digest, conversation_id) select namespace, digest, ? from blob_holds
          where namespace = ? and run_id = ? and digest = ? on conflict do nothing`,
    parameters: [conversation, namespace, run.id, digestFor(sha256)],
  };
}

/** Ends an upload's own hold, so that its content goes with its other holders. */
export function releaseUpload(namespace: string, id: string): Statement {
  return { sql: "delete from blob_holds where file_id = ? and namespace = ?", parameters: [id, namespace] };
}

/** Content that only this user uploaded goes from the runs, batches and data sets that have no user, too. */
export function eraseFiles(namespace: string, user: string): Statement[] {
  const theirs = "from files where namespace = ? and user_id = ?";
  const owner = [namespace, user];
  return [
    { sql: "delete from blob_holds where namespace = ? and case_user = ?", parameters: owner },
    { sql: `delete from blob_holds where file_id in (select id ${theirs})`, parameters: owner },
    {
      sql: `delete from blob_holds where namespace = ? and case_user is null and digest in (select digest ${theirs})
            and not exists (select 1 from files where files.namespace = blob_holds.namespace
              and files.digest = blob_holds.digest and coalesce(user_id, '') <> ?)
            and not exists (select 1 from runs where id = blob_holds.run_id and user_id is not null)
            and not exists (select 1 from conversations where conversations.namespace = blob_holds.namespace
              and id = blob_holds.conversation_id and user_id <> '')`,
      parameters: [namespace, ...owner, user],
    },
    { sql: `delete ${theirs}`, parameters: owner },
  ];
}

export type FileStore = ReturnType<typeof fileStore>;

export function fileStore(database: Database) {
  return {
    async add(namespace: string, row: FileRow, content: Buffer): Promise<void> {
      const { id, sha256, user_id, conversation_id, name, media_type, bytes, damage } = row;
      await database.commit([
        ...putContent(namespace, sha256, content),
        ...holdContent({ namespace, by: "file_id", id }, sha256),
        {
          sql: `insert into files (id, namespace, digest, user_id, conversation_id, name, media_type, bytes, damage)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
          parameters: [id, namespace, digestFor(sha256), user_id, conversation_id, name, media_type, bytes, damage],
        },
      ]);
    },

    get: (namespace: string, id: string) =>
      database.get<FileRow>(
        `select id, substr(digest, ${digestFor("").length + 1}) as sha256, user_id, conversation_id, name, media_type, bytes, damage
         from files where namespace = ? and id = ?`,
        [namespace, id],
      ),

    /** The uploads to a conversation, oldest first, and whether a message of it has each yet. */
    ofConversation: (namespace: string, conversation: string, user: string | undefined) =>
      database.all<{ id: string; name: string | null; sent: number }>(
        `select id, name, (select count(*) from blob_holds where blob_holds.namespace = files.namespace
           and blob_holds.conversation_id = files.conversation_id and blob_holds.digest = files.digest) as sent
         from files where namespace = ? and conversation_id = ? and coalesce(user_id, '') = ? order by id`,
        [namespace, conversation, user ?? ""],
      ),

    /** Nothing where the namespace has no such content. */
    async sizeOf(namespace: string, sha256: string): Promise<number | undefined> {
      const row = await database.get<{ bytes: number }>(
        `select position + octet_length(content) as bytes from file_pieces where namespace = ? and digest = ?
         order by position desc limit 1`,
        [namespace, digestFor(sha256)],
      );
      return row?.bytes;
    },

    async isHeld({ namespace, by, id }: FileHolder, sha256: string): Promise<boolean> {
      const sql = `select 1 from blob_holds where namespace = ? and digest = ? and ${by} = ?`;
      return (await database.get(sql, [namespace, digestFor(sha256), id])) !== undefined;
    },

    /** It ends early where the content is deleted meanwhile. */
    async *pieces(namespace: string, sha256: string): AsyncGenerator<Buffer> {
      const sql = "select content from file_pieces where namespace = ? and digest = ? and position = ?";
      for (let at = 0; ; ) {
        const row = await database.get<{ content: Buffer }>(sql, [namespace, digestFor(sha256), at]);
        if (!row) return;
        yield row.content;
        at += row.content.length;
      }
    },

    async remove(namespace: string, id: string): Promise<void> {
      const deleting = { sql: "delete from files where namespace = ? and id = ?", parameters: [namespace, id] };
      await database.commit([deleting, releaseUpload(namespace, id)]);
    },

    releaseUploadsBefore: (time: number) =>
      deleteInBatches(
        database,
        "delete from blob_holds where file_id in (select file_id from blob_holds where file_id < ? limit 10)",
        [firstIdAt(time)],
      ),
  };
}
