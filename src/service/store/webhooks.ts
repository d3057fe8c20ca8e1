import type { Batch } from "../../../schemas/batch.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Optimization } from "../../../schemas/optimization.js";
import type { Run } from "../../../schemas/run.js";
import type { Webhook } from "../../../schemas/run-request.js";
import { backlogOf } from "./backlog.js";
import type { Database, Statement } from "./database.js";
import { newId } from "./time-ids.js";

export interface WebhookRow {
  id: string;
  namespace: string;
  /** None for a batch's. */
  run_id: string | null;
  url: string;
  credential: string | null;
  tries: number;
  body: string;
}

/** Puts the run in the outbox, if the statements before this one in its commit have left it with its status. */
export function addWebhook({ url, credential }: Webhook, run: Run): Statement {
  return {
    sql: `insert into webhooks (id, namespace, run_id, url, credential, due_at, body)
          select ?, namespace, id, ?, ?, ?, ? from runs where id = ? and status = ?`,
    parameters: [`msg_${newId()}`, url, credential ?? null, Date.now(), toJson(run), run.id, run.status],
  };
}

export function addBatchWebhook(
  { url, credential }: Webhook,
  namespace: string,
  batch: Batch | Optimization,
): Statement {
  return {
    sql: "insert into webhooks (id, namespace, batch_id, url, credential, due_at, body) values (?, ?, ?, ?, ?, ?, ?)",
    parameters: [`msg_${newId()}`, namespace, batch.id, url, credential ?? null, Date.now(), toJson(batch)],
  };
}

export type WebhookStore = ReturnType<typeof webhookStore>;

/** The outbox, and the secrets that namespaces sign with. */
export function webhookStore(database: Database) {
  return {
    backlog: backlogOf(database, { table: "webhooks", order: "due_at", isTimed: true }),

    ifDue: (id: string) =>
      database.get<WebhookRow>(
        "select id, namespace, run_id, url, credential, tries, body from webhooks where id = ? and due_at <= ?",
        [id, Date.now()],
      ),

    /** Sets its tries and its next time, and says whether it was still as it was read: another replica may be first. */
    async reschedule(read: Pick<WebhookRow, "id" | "tries">, tries: number, dueAt: number): Promise<boolean> {
      const sql = "update webhooks set tries = ?, due_at = ? where id = ? and tries = ?";
      const parameters = [tries, Math.round(dueAt), read.id, read.tries];
      return (await database.commit([{ sql, parameters, orElse: "taken" }])) === undefined;
    },

    async remove(id: string): Promise<void> {
      await database.commit([{ sql: "delete from webhooks where id = ?", parameters: [id] }]);
    },

    /** The namespace's secret. The first one that is offered stays. */
    async secret(namespace: string, offer: () => string): Promise<string> {
      for (;;) {
        const row = await database.get<{ secret: string }>("select secret from webhook_secrets where namespace = ?", [
          namespace,
        ]);
        if (row) return row.secret;
        const sql = "insert into webhook_secrets (namespace, secret) values (?, ?) on conflict do nothing";
        await database.commit([{ sql, parameters: [namespace, offer()] }]);
      }
    },
  };
}
