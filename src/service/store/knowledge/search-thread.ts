import { workerData } from "node:worker_threads";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { getLoadablePath } from "sqlite-vec";
import { serveJobs } from "../../../base/threads/thread-pool.js";
import type { Statement } from "../database.js";
import { translateFailure } from "../sqlite/failures.js";
import { fromStoredText } from "../stored-text.js";

const connection = new Libsql(workerData);
connection.exec("pragma query_only = on; pragma busy_timeout = 5000; pragma cache_size = -32768");
const prepared = new LRUCache<string, Libsql.Statement<unknown[]>>({ max: 200, memoMethod: prepare });
let hasVectors = false;

function prepare(sql: string): Libsql.Statement<unknown[]> {
  // Loaded late, so that keyword search works on a platform that sqlite-vec has no build for.
  if (!hasVectors && sql.includes("vec_distance")) {
    connection.loadExtension(getLoadablePath());
    hasVectors = true;
  }
  return connection.prepare<unknown[]>(sql);
}

serveJobs(({ sql, parameters }: Statement) => {
  try {
    // libsql binds every number as a float, which is slower to compare with a key.
    const values = parameters.map((value) => (Number.isSafeInteger(value) ? BigInt(Number(value)) : value));
    return prepared.memo(sql).all(values).map(restoreText);
  } catch (error) {
    throw translateFailure(error);
  }
});

function restoreText(row: unknown): unknown {
  const columns = Object.entries(row ?? {});
  return Object.fromEntries(
    columns.map(([name, value]) => [name, typeof value === "string" ? fromStoredText(value) : value]),
  );
}
