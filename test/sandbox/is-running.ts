import { existsSync, readFileSync } from "node:fs";

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container with no init, an orphan that has ended stays as a zombie.
    return !existsSync("/proc") || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
  } catch {
    return false;
  }
}
