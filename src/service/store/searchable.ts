import { createHash } from "node:crypto";

const longestKept = 64;

/** A value as it is indexed for equality. PostgreSQL refuses a long index entry, so a long value goes by its digest. */
export function searchable(value: string): string {
  return value.length <= longestKept ? value : `sha256:${createHash("sha256").update(value, "utf16le").digest("hex")}`;
}
