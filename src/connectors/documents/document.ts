import { ChainyardError } from "../../base/errors.js";

export type Format = "text" | "markdown" | "html" | "pdf" | "docx" | "csv";

export interface DocumentFile {
  bytes: Uint8Array;
  contentType: string | undefined;
  /** A file name or a URL's path. Its extension counts where the Content-Type says little. */
  name?: string;
}

/** A piece of a document. A row's text names each cell by its column. */
export type Block = { text: string; page?: number } & (
  | { kind: "paragraph" | "row" }
  | { kind: "heading"; level: number }
);

export interface Contents {
  blocks: Block[];
  pages?: number;
  /** What was in the file, and could not be read. */
  warnings?: string[];
}

export interface ReadDocument extends Contents {
  format: Format;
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
