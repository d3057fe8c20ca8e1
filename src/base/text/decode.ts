import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { detectCharset, detectUtf16 } from "./detect-charset.js";
import type { OnDoubt } from "./detect-code-page.js";

/** UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
const byteOrderMarks: [charset: string, mark: number[]][] = [
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-32le", [0xff, 0xfe, 0, 0]],
  ["utf-32be", [0, 0, 0xfe, 0xff]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
];

/** Reads bytes as text: by their BOM, else by the declared charset, else as UTF-8, else by detection. Never throws. */
export function decodeText(bytes: Uint8Array, charset?: string, onDoubt?: OnDoubt): string {
  const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (const [marked, mark] of byteOrderMarks) {
    if (buffer[0] === mark[0] && mark.every((byte, index) => buffer[index] === byte)) {
      return decodeAs(buffer.subarray(mark.length), marked);
    }
  }
  const declared = charset === undefined ? undefined : legacyCharset(charset);
  // UTF-16 is often valid UTF-8 as well, and its labels often leave the byte order open.
  if (declared === undefined || declared === "utf-16le") {
    const wide = detectUtf16(buffer);
    if (wide !== undefined) return decodeAs(buffer, wide);
  }
  if (declared !== undefined) return decodeAs(buffer, declared);
  return decodeAs(buffer, isUtf8(buffer) ? "utf-8" : detectCharset(buffer, decodeAs, onDoubt));
}

/** The charset that a label means on the web (`latin1` is windows-1252). UTF-8 and unknown labels are not trusted. */
function legacyCharset(label: string): string | undefined {
  if (/^(utf-?8|(us-)?ascii)$/i.test(label)) return undefined;
  try {
    const { encoding } = new TextDecoder(label);
    return encoding === "gbk" ? "gb18030" : encoding;
  } catch {
    return /^(cp|ms|windows-?|iso-?8859-|utf-?)\d/i.test(label) && iconv().encodingExists(label) ? label : undefined;
  }
}

function decodeAs(buffer: Buffer, charset: string): string {
  if (charset === "utf-8") return buffer.toString();
  if (charset === "utf-16le") return buffer.toString("utf16le");
  // Node's own decoder reads windows-1252 as Latin-1, so it serves only for what iconv-lite lacks.
  return iconv().encodingExists(charset) ? iconv().decode(buffer, charset) : new TextDecoder(charset).decode(buffer);
}

function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite");
}
