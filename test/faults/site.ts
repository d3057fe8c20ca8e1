import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { freePort, startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";
import { openDisk } from "./disk.js";

const run = promisify(execFile);
const postgresScript = fileURLToPath(new URL("../../.ci/postgres", import.meta.url));

const limits = { takeover_ms: 3000, shutdown_ms: 2000, webhook_ms: 3000, webhook_retry_ms: 500, background_runs: 16 };

/** A service with a store and a disk of its own: one process on SQLite, or two replicas on PostgreSQL. `settingsOf` adds to its settings file. */
export async function openSite(store, settingsOf = (_) => ({})) {
  const undo = [];
  onTestFinished(async () => {
    for (const step of undo.reverse()) await step().catch(console.error);
  });

  const disk = await openDisk();
  undo.push(disk.close);

  const postgresFolder = join(disk.folder, "postgres");
  const port = String(await freePort());
  const postgres = async (action) => (await run(postgresScript, [action, postgresFolder, port])).stdout.trim();
  const env = { CHAINYARD_DATA: join(disk.folder, "data"), LOG_LEVEL: "warn" };
  if (store === "PostgreSQL") {
    undo.push(() => postgres("stop"));
    await postgres("start");
    env.DATABASE_URL = await postgres("url");
  }

  const world = await createWorld((servers) => ({ env, file: { limits, ...settingsOf(servers) } }));
  const replicas = [];
  const logs = [];
  undo.push(world.close, () => Promise.all(replicas.map((replica) => replica.stop())));
  async function start(index) {
    replicas[index] = await startProcess(world, { port: replicas[index]?.port });
    logs.push(replicas[index].logged);
  }
  await Promise.all((store === "PostgreSQL" ? [0, 1] : [0]).map(start));

  /** The process that writes the store's files. */
  const writer = async () =>
    store === "PostgreSQL"
      ? Number.parseInt(await readFile(join(postgresFolder, "postmaster.pid"), "utf8"), 10)
      : replicas[0].pid;
  return {
    ...world,
    limits,
    replicas,
    start,
    postgres,
    logged: () => logs.flat(),
    fullDisk: disk.method,
    /** Gives the function that makes room again. */
    async fillDisk() {
      const pid = await writer();
      await disk.fill(pid);
      return () => disk.free(pid);
    },
    /** PostgreSQL stops when it cannot write its log, and its supervisor would start it again. */
    supervise: async () => store === "PostgreSQL" && postgres("start"),
  };
}
