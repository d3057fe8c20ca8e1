import pg from "pg";
import type { Database } from "../database.js";
import { connectionConfig, ignoreError } from "./connection-config.js";

/** Lends a connection outside the pool, whose statements may take any time. The signal cancels the one under way. */
export async function withOwnConnection(
  database: Database,
  url: string,
  signal: AbortSignal,
  use: (client: pg.Client) => Promise<void>,
): Promise<void> {
  const client = new pg.Client({ ...connectionConfig(url), statement_timeout: false, query_timeout: undefined });
  client.on("error", ignoreError);
  let backend = 0;
  // The server does not notice that a client has gone until its statement ends.
  const cancel = () =>
    database
      .all("select pg_cancel_backend(?)", [backend])
      .catch(ignoreError)
      .then(() => client.end());
  try {
    await client.connect();
    backend = (await client.query("select pg_backend_pid() as pid")).rows[0].pid;
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    await use(client);
  } finally {
    signal.removeEventListener("abort", cancel);
    await client.end();
  }
}
