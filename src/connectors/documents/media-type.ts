import { detectFormat } from "./detect-format.js";
import type { Format } from "./document.js";

interface Signature {
  mediaType: string;
  label: string;
  start: RegExp;
  isWhole?(bytes: Buffer): boolean;
}

const signatures: Signature[] = [
  { mediaType: "image/png", label: "PNG image", start: /^\x89PNG/, isWhole: (bytes) => bytes.includes("IEND") },
  { mediaType: "image/jpeg", label: "JPEG image", start: /^\xff\xd8\xff/, isWhole: isWholeJpeg },
  { mediaType: "image/gif", label: "GIF image", start: /^GIF8[79]a/, isWhole: (bytes) => bytes.includes("\0;", 13) },
  {
    mediaType: "image/webp",
    label: "WebP image",
    start: /^RIFF.{4}WEBP/s,
    isWhole: (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length,
  },
  { mediaType: "image/heic", label: "HEIC image", start: /^.{4}ftyp(hei[cxms]|mif1)/s },
  {
    mediaType: "application/pdf",
    label: "PDF",
    start: /^(\xef\xbb\xbf)?\s*%PDF-/,
    isWhole: (bytes) => bytes.lastIndexOf("%%EOF") > 0,
  },
];

const office = "application/vnd.openxmlformats-officedocument";
const ofFormat: Record<Format, string> = {
  text: "text/plain",
  markdown: "text/markdown",
  html: "text/html",
  csv: "text/csv",
  json: "application/json",
  email: "message/rfc822",
  pdf: "application/pdf",
  docx: `${office}.wordprocessingml.document`,
  xlsx: `${office}.spreadsheetml.sheet`,
  pptx: `${office}.presentationml.presentation`,
};

const unknownType = "application/octet-stream";
const saysNothing = /^(application|binary)\/(octet-stream|x-www-form-urlencoded|vnd\.ms-excel)$|^multipart\//;
const pictureNames = new Map(Object.entries({ png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp" }));

/** What a file is, and why it cannot be used if its first and last bytes show that. */
export function identifyFile(
  bytes: Buffer,
  contentType: string | undefined,
  name: string | undefined,
): { mediaType: string; damage?: string } {
  const start = bytes.toString("latin1", 0, 1024);
  const found = signatures.find((signature) => signature.start.test(start));
  if (found) {
    const damage = found.isWhole?.(bytes) === false ? `The ${found.label} is damaged or cut short.` : undefined;
    return { mediaType: found.mediaType, damage };
  }
  const mediaType = declaredType(contentType) ?? guessType(bytes, name);
  // Readers take a PDF whose header comes after some other bytes.
  const claimed = start.includes("%PDF-") ? undefined : signatures.find((known) => known.mediaType === mediaType);
  return { mediaType, damage: claimed && `It is damaged, or is no ${claimed.label}: it does not start as one does.` };
}

/** Without its parameters, but for a charset that the content may not show. */
function declaredType(contentType = ""): string | undefined {
  const type = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(contentType)?.[1]?.toLowerCase().replace("image/jpg", "image/jpeg");
  if (type === undefined || saysNothing.test(type)) return undefined;
  const charset = /;\s*charset\s*=\s*"?([\w:.-]+)/i.exec(contentType)?.[1]?.toLowerCase();
  return charset === undefined || /^utf-?8$/.test(charset) ? type : `${type}; charset=${charset}`;
}

function guessType(bytes: Buffer, name: string | undefined): string {
  const picture = pictureNames.get(/\.(\w+)$/.exec(name ?? "")?.[1]?.toLowerCase() ?? "");
  if (picture) return `image/${picture}`;
  try {
    return ofFormat[detectFormat({ bytes, contentType: undefined, name })];
  } catch {
    // Whoever reads it is told why it cannot be read.
    return unknownType;
  }
}

/** A thumbnail has an end mark of its own, so the search starts at the picture's scan. */
function isWholeJpeg(bytes: Buffer): boolean {
  let at = 2;
  while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== 0xda) {
    at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return bytes.includes(Buffer.of(0xff, 0xd9), at);
}
