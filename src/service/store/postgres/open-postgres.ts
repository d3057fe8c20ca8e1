import pg from "pg";
import type { Logger } from "pino";
import type { Limits } from "../../../../schemas/limits.js";
import { ChainyardError } from "../../../base/errors.js";
import { migrate } from "../migrate.js";
import type { Migration } from "../migrations/migration.js";
import type { Store } from "../store.js";
import { connectionConfig, ignoreError, sessionTimeouts } from "./connection-config.js";
import { explainCertificate } from "./failures.js";
import { PostgresCluster } from "./postgres-cluster.js";
import { PostgresDatabase } from "./postgres-database.js";
import { within } from "./within.js";

const closeMs = 5000;
const leastVersion = 13;

export async function openPostgres(url: string, migrations: Migration[], limits: Limits, log: Logger): Promise<Store> {
  await migrateAlone(url, migrations);
  const database = new PostgresDatabase(url);
  const cluster = new PostgresCluster(url, database, limits.takeover_ms, log);

  async function closeInOrder(): Promise<void> {
    // The replica leaves last: the others take over its runs as soon as it has, so its writes must be in by then.
    await database.close().catch(ignoreError);
    await cluster.close();
  }

  async function close(): Promise<void> {
    await within(closeMs, closeInOrder()).catch((error) => {
      log.warn({ err: error }, "PostgreSQL was not left in good order");
      cluster.close().catch(ignoreError);
    });
  }

  try {
    await cluster.join();
    return { database, cluster, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Replicas that start together take turns. The lock goes with the connection, however that ends. */
async function migrateAlone(url: string, migrations: Migration[]): Promise<void> {
  // A migration may take long, and so may the wait for another replica's.
  const client = new pg.Client({ ...connectionConfig(url), query_timeout: undefined });
  client.on("error", ignoreError);
  try {
    await client.connect().catch(explainCertificate);
    await client.query(`${sessionTimeouts}; set statement_timeout = 0`);
    await checkServer(client);
    await client.query("select pg_advisory_lock(hashtext('chainyard migrations'))");
    const all = async (sql: string) => (await client.query(sql)).rows;
    await migrate({ dialect: "postgres", run: (script) => client.query(script), all }, migrations);
  } finally {
    await client.end();
  }
}

async function checkServer(client: pg.Client): Promise<void> {
  const setting = async (name: string) => (await client.query(`show ${name}`)).rows[0]?.[name];
  const version = Math.floor((await setting("server_version_num")) / 10_000);
  if (version < leastVersion)
    throw new ChainyardError("storage_unavailable", `it is version ${version}, and ${leastVersion} or later is needed`);
  const encoding = await setting("server_encoding");
  if (encoding === "UTF8") return;
  const message = `its encoding is ${encoding}, which cannot hold all text. Create it with ENCODING 'UTF8'`;
  throw new ChainyardError("storage_unavailable", message);
}
