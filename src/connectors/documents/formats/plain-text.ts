import { type Block, paragraph } from "../document.js";

export function readPlainText(text: string): Block[] {
  return text.split(/\n\s*\n/).map(paragraph);
}
