import { join } from "node:path";
import Database from "libsql";
import { administer } from "../support/database.js";

const tables = ["runs", "journal", "blobs", "batches", "batch_cases", "messages", "webhooks"];

/** Every row that a run can leave in a world's store, as text. */
export async function readAll({ env, folder }) {
  const sqlite = !env.DATABASE_URL && new Database(join(folder, "chainyard.db"));
  const select = (sql) => (sqlite ? sqlite.prepare(sql).all() : administer(env.DATABASE_URL, sql));
  const rows = [];
  for (const table of tables) rows.push(...(await select(`select * from ${table}`)));
  if (sqlite) sqlite.close();
  const asText = (cell) => (cell instanceof ArrayBuffer ? Buffer.from(cell) : cell)?.toString();
  return rows.flatMap((row) => Object.values(row).map(asText)).join("\n");
}
