import { execFile } from "node:child_process";
import { chmod, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isShort } from "./schedule.js";

const run = promisify(execFile);
/** PostgreSQL keeps up to a gigabyte of its log, which 10,000 runs come to. */
const megabytes = isShort ? 256 : 1536;

/**
 * A folder that can be made to refuse writes: a tmpfs that is filled up or, without the right to mount one, an
 * ordinary folder whose writer is given a limit on the size of its files. `fill` and `free` take that writer's pid.
 */
export async function openDisk() {
  const folder = await mkdtemp(join(tmpdir(), "chainyard-faults-"));
  await chmod(folder, 0o755);
  const remove = () => rm(folder, { recursive: true });
  try {
    await run("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", folder]);
  } catch {
    return {
      folder,
      method: "RLIMIT_FSIZE",
      fill: (pid) => limitFiles(pid, 1),
      free: (pid) => limitFiles(pid, "unlimited"),
      close: remove,
    };
  }
  const filler = join(folder, "filler");
  return {
    folder,
    method: "a full tmpfs",
    fill: () => writeFile(filler, Array(megabytes + 1).fill(Buffer.alloc(1024 * 1024))).catch(allow("ENOSPC")),
    free: () => rm(filler),
    close: () => run("umount", ["--lazy", folder]).then(remove),
  };
}

/** Limits a process and its children, any of which may end meanwhile. Only their own user is sure to be allowed to. */
async function limitFiles(pid, bytes) {
  try {
    const { uid, gid } = await stat(`/proc/${pid}`);
    await run("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`], { uid, gid });
    const children = await readFile(`/proc/${pid}/task/${pid}/children`, "utf8");
    await Promise.all((children.match(/\d+/g) ?? []).map((child) => limitFiles(child, bytes)));
  } catch (error) {
    if (await stat(`/proc/${pid}`).catch(allow("ENOENT"))) throw error;
  }
}

const allow = (code) => (error) => {
  if (error.code !== code) throw error;
};
