import { closingQuote } from "../../../schemas/json-text.js";
import { syntaxError, tooDeep } from "./position.js";
import { fromForeignJson, scanJson } from "./scan-json.js";

const [quote, openBracket, closeBracket, openBrace, closeBrace] = [0x22, 0x5b, 0x5d, 0x7b, 0x7d];

export function parseJson(text: string, maxDepth: number): unknown {
  const excess = text.length > maxDepth ? offsetPastDepth(text, maxDepth) : -1;
  if (excess !== -1) throw syntaxError("JSON", text, excess, tooDeep(maxDepth));
  try {
    return fromForeignJson(text);
  } catch {
    // The engine's message quotes the text and often has no position, so the text is read again to find the cause.
    const { offset, reason } = scanJson(text) ?? { offset: 0, reason: "it cannot be read" };
    throw syntaxError("JSON", text, offset, reason);
  }
}

function offsetPastDepth(text: string, maxDepth: number): number {
  let depth = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === quote) offset = closingQuote(text, offset);
    else if (code === closeBracket || code === closeBrace) depth--;
    else if ((code === openBracket || code === openBrace) && ++depth > maxDepth) return offset;
  }
  return -1;
}
