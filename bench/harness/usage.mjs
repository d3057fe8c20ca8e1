// What another process uses, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

const msInATick = 10;

function statusOf(pid) {
  // The name before the last parenthesis may hold spaces.
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
  const [user, system, childrenUser, childrenSystem] = fields.slice(11);
  return { parent: fields[1], cpuMs: (user + system + childrenUser + childrenSystem) * msInATick };
}

/** User and system time so far, over all its threads. */
export function cpuMsOf(pid) {
  return statusOf(pid).cpuMs;
}

/** The same with its children, living or not. */
export function familyCpuMsOf(pid) {
  let total = cpuMsOf(pid);
  for (const other of readdirSync("/proc").filter(Number)) {
    try {
      const { parent, cpuMs } = statusOf(other);
      if (parent === pid) total += cpuMs;
    } catch {
      // It ended after it was listed.
    }
  }
  return total;
}

const bytesOf = (pid, field) =>
  Number(RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024;

export const residentBytesOf = (pid) => bytesOf(pid, "VmRSS");
export const peakBytesOf = (pid) => bytesOf(pid, "VmHWM");

/** All that it has written so far, to files and to sockets. */
export const writtenBytesOf = (pid) => Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, "utf8"))[1]);
