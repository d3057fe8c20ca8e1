import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { messageOf } from "../../../base/errors.js";
import { download } from "./download.js";

const hubSource = /^hf:([\w-][\w.-]*\/[\w-][\w.-]*)\/((?:[\w-][\w.+-]*\/)*[\w-][\w.+-]*\.gguf)$/i;
const barWidth = 30;

/** The path of a model's file, downloaded first if it is on the hub and not yet in the cache. */
export async function modelFile(source: string, cache: string, log: Logger, signal: AbortSignal): Promise<string> {
  if (!source.startsWith("hf:")) {
    if (existsSync(source)) return source;
    throw new Error("its file does not exist");
  }
  const [, repository, file] = hubSource.exec(source) ?? [];
  if (!repository || !file) throw new Error("its source is not of the form hf:owner/repo/file.gguf");
  const path = join(cache, repository, file);
  if (existsSync(path)) return path;

  // The hub's own variables, which all of its clients share.
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const url = `${(HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/${repository}/resolve/main/${file}`;
  const headers: Record<string, string> = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
  log.info(`Downloading ${source} to ${path}.`);
  try {
    await download(url, path, { headers, signal, onProgress: progress(source, log) });
    return path;
  } catch (error) {
    const reason = messageOf((error instanceof Error && error.cause) || error) || "the hub cannot be reached";
    throw new Error(`downloading ${source} failed (${reason})`);
  }
}

/** A bar on a terminal, and elsewhere a log line for each tenth. */
function progress(source: string, log: Logger): (bytes: number, total: number) => void {
  const step = process.stderr.isTTY ? 1 : 10;
  let shown = 0;
  return (bytes, total) => {
    const percent = Math.floor(((bytes / total) * 100) / step) * step;
    if (percent === shown) return;
    shown = percent;
    const size = `${Math.round(total / 1e6)} MB`;
    if (process.stderr.isTTY) {
      const bar = "█".repeat((percent * barWidth) / 100).padEnd(barWidth, "░");
      process.stderr.write(`\r${bar} ${percent}% of ${size}${percent === 100 ? "\n" : ""}`);
    } else log.info(`Downloaded ${percent}% of ${source} (${size}).`);
  };
}
