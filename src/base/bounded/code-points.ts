import type { Work } from "./work.js";

const surrogate = /[\ud800-\udbff]/;

const widthAt = (text: string, offset: number) => ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1);

/** The length of a text in code points, which is how CEL and JSON Schema count. */
export function countCodePoints(text: string, work: Work): number {
  work.scan(text.length);
  if (!surrogate.test(text)) return text.length;
  work.spend(text.length >> 1);
  let count = 0;
  for (let offset = 0; offset < text.length; offset += widthAt(text, offset)) count++;
  return count;
}

/** Where the code point with this index starts, or the text's end if it has too few. */
export function offsetOfCodePoint(text: string, index: number, work: Work): number {
  const head = text.slice(0, index);
  work.scan(head.length);
  if (!surrogate.test(head)) return head.length;
  work.spend(head.length >> 1);
  let offset = 0;
  for (let count = 0; count < index && offset < text.length; count++) offset += widthAt(text, offset);
  return offset;
}
