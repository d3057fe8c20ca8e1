import pg from "pg";
import { fromStoredText } from "../stored-text.js";

/** A replica opens at most these, and one more for its heartbeat and signals. */
export const mostConnections = 10;
export const connectMs = 5000;

/**
 * Set after connecting, since PgBouncer refuses them as start-up parameters. The second is for a replica that freezes in
 * the middle of a commit, and must not keep its locks.
 */
export const sessionTimeouts = "set statement_timeout = 10000; set idle_in_transaction_session_timeout = 5000";

export function connectionConfig(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: "chainyard",
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: connectMs,
    // For a server that has gone silent, and so cannot enforce its `statement_timeout`.
    query_timeout: 11_000,
  };
}

/** Reads values as SQLite gives them, so that a query's rows are the same on both. */
export function sqliteTypes(): pg.CustomTypesConfig {
  const { INT8, NUMERIC, BOOL, TEXT, VARCHAR } = pg.types.builtins;
  const types = new pg.TypeOverrides();
  types.setTypeParser(INT8, Number);
  types.setTypeParser(NUMERIC, Number);
  types.setTypeParser(BOOL, (value) => (value === "t" ? 1 : 0));
  types.setTypeParser(TEXT, fromStoredText);
  types.setTypeParser(VARCHAR, fromStoredText);
  return types;
}

/** A client with no listener for errors would end the process. Its queries fail too, and that is where they are handled. */
export function ignoreError(): void {}

export function createPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool({ ...config, idleTimeoutMillis: 60_000, onConnect: (client) => client.query(sessionTimeouts) })
    .on("error", ignoreError)
    .on("connect", (client) => client.on("error", ignoreError));
}
