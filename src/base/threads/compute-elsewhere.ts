import { Gate } from "../bounded/gate.js";
import { inSlices, joinBytes } from "../bounded/in-slices.js";
import { yieldIfDue } from "../bounded/time-slice.js";
import { fromPieces, type JsonPiece } from "../text/json-pieces.js";
import { writeJsonBytes } from "../text/write-json.js";
import { ThreadPool } from "./thread-pool.js";

export interface ComputeJob {
  /** A module under the built folder, and a function that it exports. */
  module: string;
  name: string;
  /** Its arguments, as JSON. */
  json: Uint8Array;
  /** One more argument, before those. */
  bytes?: Uint8Array;
}

const mostThreads = 4;
let threads: ThreadPool | undefined;
/** The lanes of a map have one signal. They get half of the threads, so that no one else waits behind them all. */
const shares = new WeakMap<AbortSignal, Gate>();

/** Calls a pure function on another thread. It takes and gives JSON values, and may throw a `ChainyardError`. */
export async function computeElsewhere<Result>(
  { module, name, bytes }: Omit<ComputeJob, "json">,
  values: unknown[],
  signal: AbortSignal = new AbortController().signal,
): Promise<Result> {
  threads ??= new ThreadPool("src/base/threads/compute-thread.js", mostThreads, {});
  const share = shares.get(signal) ?? new Gate(mostThreads / 2);
  shares.set(signal, share);
  await share.enter(signal);
  const pieces = await threads
    .borrow(signal, async (thread) => {
      await yieldIfDue(signal);
      const json = await inSlices(writeJsonBytes(values));
      const copy = bytes && (await inSlices(joinBytes([bytes])));
      const job: ComputeJob = { module, name, json, bytes: copy };
      return thread.ask<JsonPiece[]>(job, signal, copy ? [json.buffer, copy.buffer] : [json.buffer]);
    })
    .finally(() => share.leave());
  // The caller knows what the function gives.
  return (await fromPieces(pieces)) as Result;
}
