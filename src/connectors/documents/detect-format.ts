import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";
import { type DocumentFile, type Format, unreadable } from "./document.js";

const byMediaType = new Map<string, Format>([
  ["application/pdf", "pdf"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
  ["application/msword", "docx"],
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
  [/\.x?html?$/i, "html"],
  [/\.(md|mdx|markdown)$/i, "markdown"],
  [/\.[ct]sv$/i, "csv"],
  [/\.te?xt$/i, "text"],
];

/** What clients send when they do not know: curl's default, a browser's, and what Windows calls a CSV. */
const generic = /^(|(application|binary)\/(octet-stream|x-www-form-urlencoded|vnd\.ms-excel|zip))$/;
const textual = /^text\/|[/+](json|x-ndjson|xml|(x-)?yaml|javascript|toml)$/;
const formats = "text, Markdown, HTML, PDF, DOCX or CSV";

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
  if (start.startsWith("PK\x03\x04")) return "docx";
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    throw unreadable("The file is encrypted, or in an old Office format. Save it as DOCX or CSV, without a password.");
  }
  if (head.startsWith("{\\rtf")) throw unsupported(`RTF cannot be read. Save the file as ${formats}.`);

  const declared = byMediaType.get(mediaType);
  if (declared) return declared;
  const named = byExtension.find(([extension]) => extension.test(name))?.[1];
  if (generic.test(mediaType)) return named ?? guessFromText(head);
  if (mediaType === "text/plain" && named !== "pdf" && named !== "docx") return named ?? "text";
  if (textual.test(mediaType)) return "text";
  throw unsupported(`A file of type ${toJson(mediaType.slice(0, 100))} cannot be read. Send ${formats}.`);
}

function guessFromText(head: string): Format {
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

function unsupported(message: string): ChainyardError {
  return new ChainyardError("unsupported_media_type", message);
}
