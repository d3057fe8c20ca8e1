import type { Logger } from "pino";
import { messageOf } from "../../../base/errors.js";
import { download } from "./download.js";
import { showProgress } from "./show-progress.js";

/** Downloads one file of a repository on Hugging Face's hub. Given a log, it shows how far it is. */
export async function downloadFromHub(
  repository: string,
  file: string,
  path: string,
  signal: AbortSignal,
  log?: Logger,
) {
  // The hub's own variables, which all of its clients share.
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const url = `${(HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/${repository}/resolve/main/${file}`;
  const headers: Record<string, string> = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
  const source = `hf:${repository}/${file}`;
  let show: ((percent: number) => void) | undefined;
  const onProgress = (bytes: number, total: number) => {
    if (log && !show) {
      log.info(`Downloading ${source} to ${path}.`);
      show = showProgress("Downloaded", `${source} (${Math.round(total / 1e6)} MB)`, log);
    }
    show?.((bytes / total) * 100);
  };
  try {
    await download(url, path, { headers, signal, onProgress });
  } catch (error) {
    const reason = messageOf((error instanceof Error && error.cause) || error) || "the hub cannot be reached";
    const advice = /^status 40[13]$/.test(reason) ? "; check the name, and set HF_TOKEN for a gated model" : "";
    throw new Error(`downloading ${source} failed (${reason}${advice})`);
  }
}

export function isNotFound(error: unknown): boolean {
  return messageOf(error).endsWith("(status 404)");
}
