import { type Block, paragraph } from "../document.js";

const escapes = /\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g;
const controls: Record<string, string> = { b: "", f: "\n", n: "\n", r: "", t: "\t" };

/**
 * JSON or JSON Lines as it is written, so that no number is rounded and a file with a fault is still read, but with its
 * escapes decoded. Quotes and backslashes keep theirs, which shows where a string ends.
 */
export function readJson(text: string): Block[] {
  const decoded = text.replace(escapes, (_, code?: string, sign = "") => {
    const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : (controls[sign] ?? sign);
    return character === '"' || character === "\\" ? `\\${character}` : character;
  });
  return [paragraph(decoded)];
}
