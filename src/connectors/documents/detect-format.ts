import { toJson } from "../../../schemas/json-text.js";
import { type DocumentFile, type Format, unreadable, unsupported } from "./document.js";

const byMediaType = new Map<string, Format>([
  ["application/pdf", "pdf"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
  ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"],
  ["application/vnd.openxmlformats-officedocument.presentationml.presentation", "pptx"],
  ["message/rfc822", "email"],
  ["application/mbox", "email"],
  ["text/html", "html"],
  ["application/xhtml+xml", "html"],
  ["text/markdown", "markdown"],
  ["text/x-markdown", "markdown"],
  ["text/csv", "csv"],
  ["application/csv", "csv"],
  ["text/tab-separated-values", "csv"],
]);

const byExtension: [RegExp, Format][] = [
  [/\.pdf$/i, "pdf"],
  [/\.docx$/i, "docx"],
  [/\.xls[xm]$/i, "xlsx"],
  [/\.pptx$/i, "pptx"],
  [/\.(eml|mbox|mht|mhtml)$/i, "email"],
  [/\.(json|jsonl|ndjson|ipynb)$/i, "json"],
  [/\.x?html?$/i, "html"],
  [/\.(md|mdx|markdown)$/i, "markdown"],
  [/\.[ct]sv$/i, "csv"],
  [/\.te?xt$/i, "text"],
];

/** What clients send when they do not know: curl's default, a browser's, and what Windows calls a CSV. */
const generic = /^(|(application|binary)\/(octet-stream|x-www-form-urlencoded|vnd\.ms-excel|msword|zip))$/;
const json = /[/+](json|x-ndjson|jsonl)$/;
const textual = /^text\/|[/+](xml|(x-)?yaml|javascript|toml)$/;
const binary = /^(pdf|docx|xlsx|pptx)$/;
export const readableFormats = "text, Markdown, HTML, PDF, DOCX, XLSX, PPTX, CSV, JSON or e-mail";

/** Formats that are not read, by their first bytes. Some of them would pass for text. */
const unreadSignatures: [RegExp, string][] = [
  [/^\{\\rtf/, "RTF"],
  [/^%!PS/, "PostScript"],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{1,4}WEBP)/s, "A picture"],
];
const officeFolders: [string, Format][] = [
  ["word/document", "docx"],
  ["xl/workbook.xml", "xlsx"],
  ["ppt/presentation.xml", "pptx"],
];

/** The file's own signature decides; then its Content-Type, its name, and the look of its first lines. */
export function detectFormat({ bytes, contentType, name = "" }: DocumentFile): Format {
  if (bytes.length === 0) throw unreadable("The file is empty.");
  const mediaType = contentType?.split(";")[0]?.trim().toLowerCase() ?? "";
  // Without its zero bytes, the ASCII in UTF-16 reads like any other.
  const start = Buffer.from(bytes.subarray(0, 4096)).toString("latin1").replaceAll("\0", "");
  const head = start.replace(/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, "");

  if (mediaType.startsWith("multipart/")) {
    throw unsupported("The body is a form. Send the file itself as the body, as `curl --data-binary @file` does.");
  }
  if (head.startsWith("%PDF-")) return "pdf";
  if (start.startsWith("PK\x03\x04")) return officeFormat(bytes);
  if (start.startsWith("\xd0\xcf\x11\xe0")) throw refusalOfOldOffice(bytes);
  const unread = unreadSignatures.find(([signature]) => signature.test(head))?.[1];
  if (unread) throw unsupported(`${unread} cannot be read. Send ${readableFormats}.`);

  const declared = byMediaType.get(mediaType);
  if (declared) return declared;
  const named = byExtension.find(([extension]) => extension.test(name))?.[1];
  if (generic.test(mediaType)) return named ?? guessFromText(head);
  if (json.test(mediaType)) return "json";
  if (mediaType === "text/plain" && !binary.test(named ?? "")) return named ?? guessEncoded(head) ?? "text";
  if (textual.test(mediaType)) return "text";
  throw unsupported(`A file of type ${toJson(mediaType.slice(0, 100))} cannot be read. Send ${readableFormats}.`);
}

const bufferOf = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** By the names of the archive's files. The list at its end has only its own, and none of an embedded workbook's. */
function officeFormat(bytes: Uint8Array): Format {
  const archive = bufferOf(bytes);
  const [[last = -1, format] = []] = officeFolders
    .map(
      ([name, format]) =>
        [Math.max(archive.lastIndexOf(name), archive.lastIndexOf(name.replace("/", "\\"))), format] as const,
    )
    .sort(([a], [b]) => b - a);
  if (format && last >= 0) return format;
  if (!archive.includes("PK\x05\x06")) throw unreadable("The file is a zip archive that is cut short. Send all of it.");
  throw unsupported(`The file is a zip archive, but not DOCX, XLSX or PPTX. Send ${readableFormats}.`);
}

function refusalOfOldOffice(bytes: Uint8Array): Error {
  return bufferOf(bytes).includes("EncryptedPackage", 0, "utf16le")
    ? unreadable("The file is encrypted. Save it without a password.")
    : unsupported("The file is in an old Office format, or is Outlook's MSG. Save it as DOCX, XLSX, PPTX or EML.");
}

/** The formats whose text is encoded, and so unreadable as plain text. */
function guessEncoded(head: string): Format | undefined {
  if (/^(\[\s*)*(\{\s*"[^\n]*"\s*:|(?<=\[\s*)")/.test(head)) return "json";
  const fields = /^(From \S+ .*\r?\n)?([\w-]+:.*\r?\n([ \t].*\r?\n)*)+/.exec(head)?.[0] ?? "";
  return /^(mime-version|message-id|received|content-transfer-encoding):/im.test(fields) ? "email" : undefined;
}

function guessFromText(head: string): Format {
  const encoded = guessEncoded(head);
  if (encoded) return encoded;
  if (/^(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta)/i.test(head)) return "html";
  if (/^#{1,6} \S/m.test(head)) return "markdown";
  return /^"?sep=/i.test(head) || looksTabular(head) ? "csv" : "text";
}

/** Prose has commas too, but a space after each, and not as many on every line. */
function looksTabular(head: string): boolean {
  const lines = head.replace(/"[^"]*"/g, "_").split(/[\r\n]+/, 10);
  const whole = lines.slice(0, -1);
  return [/,(?! )/, /;(?! )/, /(?<!^\t*)\t/].some((delimiter) => {
    const widths = new Set(whole.map((line) => line.split(delimiter).length));
    return whole.length > 1 && widths.size === 1 && !widths.has(1);
  });
}
