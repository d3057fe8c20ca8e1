import type { ConversationFilter } from "../../../schemas/conversation.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { digestOf } from "../../base/digest.js";
import { longTextLength } from "../../chains/engine/long-texts.js";
import { putBlob } from "./blobs.js";
import type { Database, Statement } from "./database.js";
import { readPage } from "./read-page.js";
import { timeOf } from "./time-ids.js";
import { deleteInBatches, isAmong, where } from "./where.js";

export interface ConversationRow {
  id: string;
  chain_name: string;
  user_id: string;
  first_run_id: string;
  first_message: string | null;
  created_at: number;
  updated_at: number;
}

export interface MessageRow {
  position: number;
  role: string;
  content: string;
  run_id: string;
  created_at: number;
  attached: string | null;
}

/** One history: the conversation's own (the thread ""), or that of a chain with its own memory. */
export interface MemoryThread {
  namespace: string;
  conversation: string;
  thread: string;
}

const columns = "id, chain_name, user_id, first_run_id, first_message, created_at, updated_at";
const listedCharacters = 200;
const ofThread = "namespace = ? and conversation_id = ? and thread = ?";
const messageColumns = "position, role, content, run_id, created_at";
const ofBlob = "from blobs where blobs.namespace = messages.namespace and blobs.digest = messages.digest";
const longContent = `case when digest is not null then (select content ${ofBlob}) end as long_content`;

/** A long message's blob is its text as it stands in JSON, which is how the runs that hold it have it too. */
type Stored<Row> = Row & { long_content: Buffer | null };

function withContent<Row extends { content: string }>(row: Stored<Row>): Row {
  return row.long_content ? { ...row, content: fromJson(`"${row.long_content}"`) } : row;
}

/** Starts the conversation or touches it, on the condition that it is this chain's and this user's. */
export function joinConversation(
  namespace: string,
  id: string,
  chain: string,
  user: string | undefined,
  runId: string,
  message: string | undefined,
): Statement {
  const firstMessage =
    message === undefined ? null : [...message.slice(0, 2 * listedCharacters)].slice(0, listedCharacters).join("");
  return {
    sql: `insert into conversations (namespace, ${columns}) values (?, ?, ?, ?, ?, ?, ?, ?)
          on conflict (namespace, id) do update set updated_at = excluded.updated_at
          where conversations.chain_name = excluded.chain_name and conversations.user_id = excluded.user_id`,
    parameters: [namespace, id, chain, user ?? "", runId, firstMessage, timeOf(runId), Date.now()],
    orElse: "foreign",
  };
}

export function saveState(namespace: string, id: string, state: Values): Statement {
  return {
    sql: "update conversations set state = ? where namespace = ? and id = ?",
    parameters: [toJson(state), namespace, id],
  };
}

/** Hides the messages of a range of runs from all later readers, in every thread. */
export function replaceTurns(namespace: string, conversation: string, firstRun: string, lastRun: string): Statement {
  return {
    sql: `update messages set replaced_at = (
            select max(position) from messages as same
            where same.namespace = messages.namespace and same.conversation_id = messages.conversation_id and same.thread = messages.thread)
          where namespace = ? and conversation_id = ? and run_id between ? and ? and replaced_at is null`,
    parameters: [namespace, conversation, firstRun, lastRun],
  };
}

/** Only the run whose turn it is writes, so the next position is never contested. */
export function appendMessage(
  { namespace, conversation, thread }: MemoryThread,
  role: string,
  content: string,
  runId: string,
  attached?: string,
): Statement[] {
  const key = [namespace, conversation, thread];
  const insert = (inline: string, digest: string | null) => ({
    sql: `insert into messages (namespace, conversation_id, thread, ${messageColumns}, digest, attached)
          values (?, ?, ?, coalesce((select max(position) from messages where ${ofThread}), 0) + 1, ?, ?, ?, ?, ?, ?)`,
    parameters: [...key, ...key, role, inline, runId, Date.now(), digest, attached ?? null],
  });
  if (content.length < longTextLength) return [insert(content, null)];
  const text = toJson(content).slice(1, -1);
  const digest = digestOf(text);
  return [...putBlob({ namespace, conversation }, { digest, content: Buffer.from(text) }), insert("", digest)];
}

export type ConversationStore = ReturnType<typeof conversationStore>;

export function conversationStore(database: Database) {
  return {
    get: (namespace: string, id: string) =>
      database.get<ConversationRow>(`select ${columns} from conversations where namespace = ? and id = ?`, [
        namespace,
        id,
      ]),

    async state(namespace: string, id: string): Promise<Values> {
      const sql = "select state from conversations where namespace = ? and id = ?";
      return fromJson((await database.get<{ state: string | null }>(sql, [namespace, id]))?.state ?? "{}");
    },

    /** How many turns a run has added to its conversation. */
    async turnsOfRun(namespace: string, conversation: string, runId: string): Promise<number> {
      const sql = `select count(*) as turns from messages where ${ofThread} and role = 'user' and run_id = ?`;
      return Number((await database.get<{ turns: number }>(sql, [namespace, conversation, "", runId]))?.turns);
    },

    /** The ids of the conversation's runs that have not succeeded, newest first. */
    async unsuccessfulRuns(
      namespace: string,
      conversation: string,
      ids: { from?: string; before?: string },
      limit: number,
    ) {
      const { sql, parameters } = where([
        ["namespace = ? and conversation_id = ? and status <> 'succeeded'", namespace, conversation],
        ["id >= ?", ids.from],
        ["id < ?", ids.before],
      ]);
      const rows = await database.all<{ id: string }>(`select id from runs ${sql} order by id desc limit ?`, [
        ...parameters,
        limit,
      ]);
      return rows.map(({ id }) => id);
    },

    list(namespace: string, { limit, cursor, user, chain, chains }: ConversationFilter & { chains?: string[] }) {
      const { sql, parameters } = where([
        ["namespace = ?", namespace],
        ["user_id = ?", user],
        ["chain_name = ?", chain],
        isAmong("chain_name", chains),
        ["first_run_id < ?", cursor],
      ]);
      const from = `conversations ${sql} order by first_run_id desc`;
      const bytes = "octet_length(id) + octet_length(user_id)";
      return readPage<ConversationRow>(database, { columns, from, parameters, bytes }, limit);
    },

    async messagesAfter({ namespace, conversation, thread }: MemoryThread, position: number, limit: number) {
      const query = {
        columns: `${messageColumns}, attached, ${longContent}`,
        from: `messages where ${ofThread} and position > ? and replaced_at is null order by position`,
        parameters: [namespace, conversation, thread, position],
        bytes: `octet_length(content) + coalesce((select octet_length(content) ${ofBlob}), 0)`,
      };
      const page = await readPage<Stored<MessageRow>>(database, query, limit);
      return { ...page, rows: page.rows.map(withContent) };
    },

    /** Newest first. It reads no more than these rows, however long the conversation is.
     * Up to a position that a run once read to, it gives what that run found, even if that has since been replaced. */
    async lastMessages(
      { namespace, conversation, thread }: MemoryThread,
      count: number,
      lastPosition: number,
      exceptRun: string,
    ) {
      const rows = await database.all<Stored<Pick<MessageRow, "position" | "content"> & { attached: string | null }>>(
        `select position, content, attached, ${longContent} from messages
         where ${ofThread} and position <= ? and (replaced_at is null or replaced_at >= ?) and run_id <> ?
         order by position desc limit ?`,
        [namespace, conversation, thread, lastPosition, lastPosition, exceptRun, count],
      );
      return rows.map(withContent);
    },

    /** The bulk goes in small commits; whatever arrives meanwhile goes with the conversation's own row. */
    async remove(namespace: string, id: string): Promise<void> {
      const key = [namespace, id];
      const ofConversation = "namespace = ? and conversation_id = ?";
      await deleteInBatches(
        database,
        `delete from runs where id in (select id from runs where ${ofConversation} limit 100)`,
        key,
      );
      await deleteInBatches(
        database,
        `delete from messages where (namespace, conversation_id, thread, position) in (
           select namespace, conversation_id, thread, position from messages where ${ofConversation} limit 500)`,
        key,
      );
      await database.commit([{ sql: "delete from conversations where namespace = ? and id = ?", parameters: key }]);
    },
  };
}
