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

/** An empty database on a throwaway server with default settings, and that whole server's CPU time. */
export async function createDatabase() {
  shared ??= startPostgres();
  const { url, pid } = await shared;
  const name = `bench_${++databases}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return { url: new URL(name, url).href, cpuMs: () => familyCpuMsOf(pid) };
}
