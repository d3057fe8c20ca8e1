import type {
  Conversation,
  ConversationFilter,
  ConversationMessage,
  MessageQuery,
} from "../../schemas/conversation.js";
import { fromJson } from "../../schemas/json-text.js";
import { type Page, type PageQuery, pageOf } from "../../schemas/page.js";
import { ChainyardError } from "../base/errors.js";
import type { Executor } from "./runs/executor.js";
import type { RunDeps } from "./runs/run-deps.js";
import { unansweredMessages } from "./runs/unanswered.js";
import { searchPage } from "./search-page.js";
import type { ConversationRow, MessageRow } from "./store/conversations.js";
import { eraseOwnRows, eraseRuns } from "./store/erase-user.js";

/** Conversations and their messages, and the erasure of a user. A turn in one is a run. */
export class Conversations {
  constructor(
    private readonly deps: RunDeps,
    private readonly executor: Executor,
  ) {}

  /** Given a user or chains, the conversations of others are not found. */
  async get(namespace: string, id: string, user: string | undefined, chains?: string[]): Promise<Conversation> {
    const row = await this.deps.conversations.get(namespace, id);
    if (row && (user === undefined || row.user_id === user) && (chains?.includes(row.chain_name) ?? true))
      return { ...conversationOf(row), state: await this.deps.conversations.state(namespace, id) };
    throw new ChainyardError(
      "not_found",
      `There is no conversation "${id}"${user === undefined ? "" : " of this user"}.`,
    );
  }

  list(namespace: string, filter: ConversationFilter & { chains?: string[] }): Promise<Page<Conversation>> {
    return searchPage(
      {
        read: (page: PageQuery) => this.deps.conversations.list(namespace, { ...filter, ...page }),
        cursorOf: (row) => row.first_run_id,
        itemOf: conversationOf,
        textsOf: ({ id, user, first_message }) => [id, user, first_message],
      },
      filter,
    );
  }

  async messages(
    namespace: string,
    id: string,
    { user, step = "", include, limit, cursor }: MessageQuery,
    chains?: string[],
  ): Promise<Page<ConversationMessage>> {
    await this.get(namespace, id, user, chains);
    const { conversations } = this.deps;
    const thread = { namespace, conversation: id, thread: step };
    const after = Number(cursor ?? 0);
    const page = pageOf<MessageRow, ConversationMessage>(
      await conversations.messagesAfter(thread, after, limit),
      (row) => row.position,
      ({ role, content, attached, run_id, created_at }) => ({
        role,
        content,
        files: role === "user" && attached ? fromJson<Pick<ConversationMessage, "files">>(attached).files : undefined,
        run_id,
        created_at: new Date(created_at).toISOString(),
      }),
    );
    if (!include || step !== "") return page;
    // Runs' ids are in the order of their turns. A page has the unanswered messages that come before its last one.
    const from = after === 0 ? undefined : (await conversations.messagesAfter(thread, after - 1, 1)).rows[0]?.run_id;
    const before = page.next_cursor ? page.data.at(-1)?.run_id : undefined;
    const data = [...page.data, ...(await unansweredMessages(this.deps, namespace, id, { from, before }))];
    return { ...page, data: data.sort((a, b) => Number(a.run_id > b.run_id) - Number(a.run_id < b.run_id)) };
  }

  async remove(namespace: string, id: string, user: string | undefined, chains?: string[]): Promise<void> {
    await this.get(namespace, id, user, chains);
    await this.erase(namespace, id);
  }

  /** Erases the user's keys, conversations, runs and traces. Erasing an unknown user succeeds. */
  async eraseUser(namespace: string, user: string): Promise<void> {
    const { store, queue, conversations, runs, changes } = this.deps;
    await this.deps.keys.revokeOfUser(namespace, user);
    // A worker that comes free must find none of the user's runs, so those that other replicas execute go last.
    await queue.whilePaused(namespace, async () => {
      await Promise.all([
        this.executor.cancelForErasure(namespace, (run) => run.user === user),
        eraseOwnRows(store.database, namespace, user),
      ]);
      for (const status of ["waiting", "queued", "running"] as const)
        await eraseRuns(store.database, { namespace, user, status }, (id) => changes.announce(id));
    });
    for (let more = true; more; ) {
      const { rows } = await conversations.list(namespace, { user, limit: 100 });
      for (const { id } of rows) await this.erase(namespace, id);
      more = rows.length > 0;
    }
    await runs.removeOfUser(namespace, user);
    await this.deps.usage.forget(namespace, user);
  }

  private async erase(namespace: string, id: string): Promise<void> {
    const { conversations, runs, changes } = this.deps;
    await this.executor.cancelForErasure(namespace, (run) => run.conversation_id === id);
    const elsewhere = await runs.unfinishedIn(namespace, id);
    await conversations.remove(namespace, id);
    if (elsewhere) changes.announce(elsewhere.id);
  }
}

function conversationOf({
  id,
  chain_name,
  user_id,
  first_message,
  created_at,
  updated_at,
}: ConversationRow): Conversation {
  return {
    id,
    chain: chain_name,
    user: user_id || undefined,
    first_message: first_message ?? undefined,
    created_at: new Date(created_at).toISOString(),
    updated_at: new Date(updated_at).toISOString(),
  };
}
