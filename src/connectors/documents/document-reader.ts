import type { Limits } from "../../../schemas/limits.js";
import { inSlices, joinBytes } from "../../base/bounded/in-slices.js";
import { ChainyardError } from "../../base/errors.js";
import { type Thread, ThreadPool } from "../../base/threads/thread-pool.js";
import { detectFormat } from "./detect-format.js";
import type { DocumentFile, DocumentText, ReadDocument, Workbook } from "./document.js";
import type { ChunkedDocument, Indexing, Reading } from "./readings.js";

const MiB = 1024 * 1024;
const threads = 2;
const smallTextBytes = 8192;
const memoryCheckMs = 50;

export type ReaderLimits = Pick<Limits, `document_${string}` & keyof Limits>;

/** Each rejects with `invalid_document`, `unsupported_media_type` or `too_large`, or with the signal's reason. */
export interface DocumentReader {
  /** Headings, paragraphs and rows. They are all rebuilt on this thread, so for a large file prefer the others. */
  readDocument(file: DocumentFile, signal: AbortSignal): Promise<ReadDocument>;
  readText(file: DocumentFile, signal: AbortSignal): Promise<DocumentText>;
  /** An XLSX file's visible sheets. Numbers come without their display format, and dates in ISO 8601. */
  readSheets(file: DocumentFile, signal: AbortSignal): Promise<Workbook>;
  readChunks(file: DocumentFile, chunking: Indexing, signal: AbortSignal): Promise<ChunkedDocument>;
  close(): Promise<void>;
}

/** Starts nothing and loads no parser until a file needs it. */
export function openDocumentReader(limits: ReaderLimits): DocumentReader {
  const {
    document_bytes: fileBytes,
    document_read_ms: readMs,
    document_memory_bytes: memoryBytes,
    document_unpacked_bytes: unpackedBytes,
  } = limits;
  const resourceLimits = { maxOldGenerationSizeMb: memoryBytes / MiB };
  const pool = new ThreadPool("src/connectors/documents/reader-thread.js", threads, { resourceLimits });
  const underWay = new Set<AbortController>();
  const tooHeavy = (cost: string) =>
    new ChainyardError("too_large", `Reading the file takes more than ${cost}. Split it into smaller files.`);

  async function watch<Result>(thread: Thread, reading: Reading, stop: AbortController): Promise<Result> {
    const outOfMemory = () => tooHeavy(`limits.document_memory_bytes (${memoryBytes})`);
    const deadline = setTimeout(() => stop.abort(tooHeavy(`limits.document_read_ms (${readMs})`)), readMs);
    // A PDF's streams inflate into buffers, which the heap's limit does not count and only the whole process's size shows.
    const ceiling = process.memoryUsage.rss() + memoryBytes;
    const check = setInterval(() => process.memoryUsage.rss() > ceiling && stop.abort(outOfMemory()), memoryCheckMs);
    try {
      const bytes = await inSlices(joinBytes([reading.file.bytes]));
      return await thread.ask<Result>({ ...reading, file: { ...reading.file, bytes } }, stop.signal, [bytes.buffer]);
    } catch (error) {
      const isHeapFull = error instanceof Error && "code" in error && error.code === "ERR_WORKER_OUT_OF_MEMORY";
      throw isHeapFull ? outOfMemory() : error;
    } finally {
      clearTimeout(deadline);
      clearInterval(check);
    }
  }

  async function readAs<Result>(file: DocumentFile, as: Reading["as"], signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    if (file.bytes.length > fileBytes) {
      throw new ChainyardError("too_large", `The file is larger than limits.document_bytes, ${fileBytes} bytes.`);
    }
    const reading = { file, format: detectFormat(file), unpackedBytes, as };
    if (/^(text|json)$/.test(reading.format) && file.bytes.length <= smallTextBytes) {
      // `as` decides which kind of result it is.
      return (await import("./readings.js")).read(reading) as Promise<Result>;
    }
    const stop = new AbortController();
    const abort = () => stop.abort(signal.reason);
    signal.addEventListener("abort", abort);
    underWay.add(stop);
    try {
      return await pool.borrow(stop.signal, (thread) => watch<Result>(thread, reading, stop));
    } finally {
      signal.removeEventListener("abort", abort);
      underWay.delete(stop);
    }
  }

  return {
    readDocument: (file, signal) => readAs(file, "blocks", signal),
    readText: (file, signal) => readAs(file, "text", signal),
    readSheets: (file, signal) => readAs(file, "sheets", signal),
    readChunks: (file, chunking, signal) => readAs(file, chunking, signal),
    close() {
      for (const stop of underWay) stop.abort(new ChainyardError("interrupted", "The service is shutting down."));
      return pool.close();
    },
  };
}
