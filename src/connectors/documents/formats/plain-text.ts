import type { Block } from "../document.js";

export function readPlainText(text: string): Block[] {
  return text.split(/\n\s*\n/).map((paragraph) => ({ kind: "paragraph", text: paragraph }));
}
