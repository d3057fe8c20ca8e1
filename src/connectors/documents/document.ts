import { ChainyardError, messageOf } from "../../base/errors.js";

export type Format = "text" | "markdown" | "html" | "pdf" | "docx" | "xlsx" | "pptx" | "csv" | "json" | "email";

export interface DocumentFile {
  bytes: Uint8Array;
  contentType: string | undefined;
  /** A file name or a URL's path. Its extension counts where the Content-Type says little. */
  name?: string;
}

/**
 * A piece of a document. A row's text names each cell by its column. Where it is unsure that the table has a header,
 * the cells keep their places instead, and `firstRow` goes above every passage of the table.
 */
export type Block = { text: string; page?: number } & (
  | { kind: "paragraph" }
  | { kind: "row"; firstRow?: string }
  | { kind: "heading"; level: number }
);

export interface Contents {
  blocks: Block[];
  pages?: number;
}

export interface ReadDocument extends Contents {
  format: Format;
  /** What was in the file, and could not be read. */
  warnings: string[];
}

export interface DocumentText {
  /** With headings marked as in Markdown. */
  text: string;
  warnings: string[];
}

export interface Sheet {
  name: string;
  /** `rows[0][0]` is A1. An empty row is `[]`, and a row ends at its last value. A merged cell fills all that it covers. */
  rows: string[][];
  /** The first cell whose formula was saved without its result. */
  uncomputed?: string;
}

export interface Workbook {
  sheets: Sheet[];
  warnings: string[];
}

/** What the reader of a format is given besides the file. */
export interface ReadContext {
  unpackedBytes: number;
  /** Counts text that the file gives rise to, and throws past the limit. */
  count(size: number): void;
  /** Names something that was left out. The places given with one message are listed after it, in one warning. */
  warn(message: string, place?: string | number): void;
}

const mostPlaces = 20;

export function openReadContext(unpackedBytes: number): ReadContext & { warnings(): string[] } {
  const placesOf = new Map<string, Set<string | number>>();
  const sentence = (message: string, places: (string | number)[]) => {
    const more = places.length > mostPlaces ? ` and ${places.length - mostPlaces} more` : "";
    return places.length === 0 ? `${message}.` : `${message}: ${places.slice(0, mostPlaces).join(", ")}${more}.`;
  };
  return {
    unpackedBytes,
    count: unpackedMeter(unpackedBytes),
    warn(message, place) {
      const places = placesOf.get(message) ?? new Set();
      if (place !== undefined) places.add(typeof place === "string" ? place.slice(0, 100) : place);
      placesOf.set(message, places);
    },
    warnings: () => [...placesOf].map(([message, places]) => sentence(message, [...places])),
  };
}

/** For `decodeText`. */
export const warnOfCharset = (context: Pick<ReadContext, "warn">) => (rival: string) =>
  context.warn(`The text names no charset and was read as windows-1252, but may be in ${rival}. Save it as UTF-8`);

export const paragraph = (text: string): Block => ({ kind: "paragraph", text });
export const heading = (level: number, text: string): Block => ({ kind: "heading", level, text });
export const tickBox = (isTicked: boolean) => (isTicked ? "☒" : "☐");

export function unsupported(message: string): ChainyardError {
  return new ChainyardError("unsupported_media_type", message);
}

/** What a parser threw, as the refusal of the file. */
export function damaged(what: string, error: unknown): ChainyardError {
  if (error instanceof ChainyardError) return error;
  return unreadable(`The ${what} is damaged (${messageOf(error).slice(0, 200)}). Save it again, and send all of it.`);
}

export function unreadable(reason: string): ChainyardError {
  return new ChainyardError("invalid_document", reason);
}

/** Counts what a file unpacks to, as its zipped parts, its text or its chunks, and refuses it past the limit. */
export function unpackedMeter(limit: number): (size: number) => void {
  let total = 0;
  return (size) => {
    total += size;
    if (total <= limit) return;
    throw new ChainyardError(
      "too_large",
      `The file unpacks to more than limits.document_unpacked_bytes (${limit}). Split it into smaller files.`,
    );
  };
}
