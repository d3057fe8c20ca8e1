import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { messageOf } from "../../../../base/errors.js";
import { ThreadPool } from "../../../../base/threads/thread-pool.js";
import { downloadFromHub, isNotFound } from "../hub.js";
import { showProgress } from "../show-progress.js";
import type { ConversionJob } from "./convert-thread.js";

/** The small files that describe a model, besides config.json. Each may be missing. */
const descriptions = [
  "tokenizer.json",
  "tokenizer_config.json",
  "chat_template.jinja",
  "modules.json",
  "1_Pooling/config.json",
  "model.safetensors.index.json",
];
const progressMs = 200;

const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Downloads a safetensors repository and writes it as one GGUF file, which gets its name only once it is whole. */
export async function convertRepository(repository: string, path: string, log: Logger, signal: AbortSignal) {
  const folder = `${path}.download`;
  const partial = join(folder, `${randomUUID()}.partial`);
  const pool = new ThreadPool("src/connectors/models/local/convert/convert-thread.js", 1);
  async function convert(job: ConversionJob): Promise<string[]> {
    try {
      return await pool.borrow(signal, (thread) => thread.ask<string[]>(job, signal));
    } catch (error) {
      // The next try must not meet the same damaged files, but a shutdown or a full disk should not cost the download.
      if (!signal.aborted && !messageOf(error).includes("ENOSPC")) await remove(folder);
      throw error;
    }
  }
  const fetchFile = (file: string, shownIn?: Logger) =>
    downloadFromHub(repository, file, join(folder, file), signal, shownIn);

  const percent = new Uint8Array(new SharedArrayBuffer(1));
  let watch: NodeJS.Timeout | undefined;
  try {
    await fetchFile("config.json").catch(whenMissing("it has no config.json, or the hub has no such repository"));
    for (const file of descriptions) await fetchFile(file).catch(whenMissing());
    for (const file of await convert({ folder })) {
      if (existsSync(join(folder, file))) continue;
      await fetchFile(file, log).catch(whenMissing(`it has no ${file}, and only safetensors can be converted`));
    }
    log.info(`Converting hf:${repository} to ${path}.`);
    const show = showProgress("Converted", `hf:${repository}`, log);
    watch = setInterval(() => show(Atomics.load(percent, 0)), progressMs);
    await convert({ folder, output: { path: partial, percent } });
    await rename(partial, path);
    show(100);
  } catch (error) {
    // Another process may have finished first, and removed the folder.
    if (existsSync(path)) return;
    await remove(partial);
    throw error;
  } finally {
    clearInterval(watch);
    await pool.close();
  }
  await remove(folder);
}

/** Passes over a file that the hub does not have, or else fails with the reason given. */
function whenMissing(reason?: string) {
  return (cause: unknown) => {
    if (!isNotFound(cause)) throw cause;
    if (reason) throw new Error(reason, { cause });
  };
}
