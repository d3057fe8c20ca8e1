import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { atExit, scratchFolder } from "./scratch.mjs";
import { freePort } from "./start-server.mjs";
import { familyCpuMsOf } from "./usage.mjs";

let shared;
let databases = 0;

async function startPostgres() {
  const [folder, port] = [scratchFolder(), await freePort()];
  const script = join(import.meta.dirname, "../../.ci/postgres");
  const control = (action) => execFileSync(script, [action, folder, String(port)], { encoding: "utf8" });
  control("start");
  atExit(() => control("stop"));
  return { url: control("url").trim(), pid: Number.parseInt(readFileSync(join(folder, "postmaster.pid"), "utf8"), 10) };
}

/** An empty database on a throwaway server with default settings, and that whole server's CPU time and log. */
export async function createDatabase() {
  shared ??= startPostgres();
  const { url, pid } = await shared;
  const name = `bench_${++databases}`;
  await query(url, `create database ${name}`);
  const own = new URL(name, url).href;
  const bytesOf = async (sql) => Number((await query(own, sql))[0].bytes);
  return {
    url: own,
    cpuMs: () => familyCpuMsOf(pid),
    tableBytes: () => bytesOf("select sum(pg_total_relation_size(relid)) as bytes from pg_stat_user_tables"),
    walBytes: () => bytesOf("select pg_current_wal_insert_lsn() - '0/0' as bytes"),
  };
}

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}
