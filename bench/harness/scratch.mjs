import { mkdtempSync, rmSync } from "node:fs";

const undoings = [];

/** Runs when the benchmark ends, however it does, before what was asked for earlier. It cannot be asynchronous. */
export function atExit(undo) {
  if (undoings.unshift(undo) > 1) return;
  process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
  process.on("exit", () => {
    for (const each of undoings) each();
  });
}

/** Not in /tmp, which is often held in memory, where a sync costs nothing. */
export function scratchFolder() {
  const folder = mkdtempSync("/var/tmp/chainyard-bench-");
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
