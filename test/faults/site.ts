import { execFile } from "node:child_process";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { freePort, startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";

const run = promisify(execFile);
const postgresScript = fileURLToPath(new URL("../../.ci/postgres", import.meta.url));

const limits = { takeover_ms: 3000, shutdown_ms: 2000, webhook_ms: 3000, webhook_retry_ms: 500, background_runs: 16 };

/** A service with a store and a disk of its own: one process on SQLite, or two replicas on PostgreSQL. */
export async function openSite(store) {
  const undo = [];
  onTestFinished(async () => {
    for (const step of undo.reverse()) await step().catch(console.error);
  });

  const disk = await mkdtemp(join(tmpdir(), "chainyard-faults-"));
  await chmod(disk, 0o755);
  undo.push(() => rm(disk, { recursive: true }));
  const isMounted = await run("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", disk]).then(
    () => true,
    () => false,
  );
  if (isMounted) undo.push(() => run("umount", ["--lazy", disk]));

  const port = String(await freePort());
  const postgres = async (action) => (await run(postgresScript, [action, join(disk, "postgres"), port])).stdout.trim();
  const env = { CHAINYARD_DATA: join(disk, "data"), LOG_LEVEL: "warn" };
  if (store === "PostgreSQL") {
    undo.push(() => postgres("stop"));
    await postgres("start");
    env.DATABASE_URL = await postgres("url");
  }

  const world = await createWorld(() => ({ env, file: { limits } }));
  const replicas = [];
  const logs = [];
  undo.push(world.close, () => Promise.all(replicas.map((replica) => replica.stop())));
  async function start(index) {
    replicas[index] = await startProcess(world, { port: replicas[index]?.port });
    logs.push(replicas[index].logged);
  }
  await Promise.all((store === "PostgreSQL" ? [0, 1] : [0]).map(start));

  /** Without the right to mount, a limit on the size of its files makes every write of SQLite's fail. */
  const limitFiles = (bytes) => run("prlimit", ["--pid", String(replicas[0].pid), `--fsize=${bytes}:`]);
  const filler = join(disk, "filler");
  return {
    ...world,
    limits,
    replicas,
    start,
    postgres,
    logged: () => logs.flat(),
    canFillDisk: isMounted || store === "SQLite",
    fullDisk: isMounted ? "a full tmpfs" : "RLIMIT_FSIZE",
    async fillDisk() {
      if (!isMounted) return limitFiles(1);
      return writeFile(filler, Array(300).fill(Buffer.alloc(1024 * 1024))).catch((error) => {
        if (error.code !== "ENOSPC") throw error;
      });
    },
    async freeDisk() {
      await (isMounted ? rm(filler) : limitFiles("unlimited"));
      // PostgreSQL stops when it cannot write its log, and its supervisor would start it again.
      if (store === "PostgreSQL") await postgres("start");
    },
  };
}
