import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { messageOf } from "../../../base/errors.js";
import { convertRepository } from "./convert/convert-repository.js";
import { downloadFromHub } from "./hub.js";

const hubSource = /^hf:([\w-][\w.-]*\/[\w-][\w.-]*)(?:\/((?:[\w-][\w.+-]*\/)*[\w-][\w.+-]*\.gguf))?$/i;

/** The path of a model's GGUF file. One that is not in the cache yet is downloaded, and converted if it must be. */
export async function modelFile(source: string, cache: string, log: Logger, signal: AbortSignal): Promise<string> {
  const { path, repository, file } = locate(source, cache);
  if (existsSync(path)) return path;
  if (!repository) throw new Error("its file does not exist");
  await (file
    ? downloadFromHub(repository, file, path, signal, log)
    : convertRepository(repository, path, log, signal));
  return path;
}

/** The first of some models that can be had. One in the cache comes first, so that the choice lasts and needs no hub. */
export async function firstModelFile(sources: string[], cache: string, log: Logger, signal: AbortSignal) {
  const cached = sources.find((source) => existsSync(locate(source, cache).path));
  const reasons: string[] = [];
  for (const source of cached ? [cached] : sources) {
    try {
      return { source, path: await modelFile(source, cache, log, signal) };
    } catch (error) {
      if (sources.length === 1 || signal.aborted) throw error;
      log.info(`The local model ${source} cannot be had: ${messageOf(error)}.`);
      reasons.push(messageOf(error));
    }
  }
  throw new Error(reasons.join(", and "));
}

function locate(source: string, cache: string): { path: string; repository?: string; file?: string } {
  if (!source.startsWith("hf:")) return { path: source };
  const [, repository, file] = hubSource.exec(source) ?? [];
  if (!repository) throw new Error("its source is not of the form hf:owner/repo or hf:owner/repo/file.gguf");
  return { path: file ? join(cache, repository, file) : join(cache, `${repository}.gguf`), repository, file };
}
