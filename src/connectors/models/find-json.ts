import type { Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";

const deepest = 128;
/** A failed parse costs microseconds whatever its length, so their number is bounded too. */
const mostCandidates = 256;

/**
 * The first JSON object that parses in a reply, bare or wrapped in prose or a fence. An object that is cut short or
 * malformed is never repaired, and the objects inside it are never taken for the answer.
 */
export function findJsonObject(text: string): Values | undefined {
  // Only a brace before a quote or its own end opens an object: others are prose, such as `{name}`.
  const opening = /\{\s*["}]/g;
  for (let tried = 0; tried < mostCandidates; tried++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) return undefined;
    const extent = measure(text, start);
    if (!extent) return undefined;
    opening.lastIndex = extent.end;
    if (extent.depth > deepest) continue;
    try {
      return fromJson(text.slice(start, extent.end));
    } catch {
      // A later object may be the model's own correction.
    }
  }
  return undefined;
}

/** Where the brace at `start` closes and how deep its contents nest, or nothing if it never closes. */
function measure(text: string, start: number): { end: number; depth: number } | undefined {
  let braces = 0;
  let brackets = 0;
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quoted) {
      if (character === "\\") at++;
      else if (character === '"') quoted = false;
    } else if (character === '"') quoted = true;
    else if (character === "{") depth = Math.max(depth, ++braces + brackets);
    else if (character === "[") depth = Math.max(depth, braces + ++brackets);
    else if (character === "]") brackets--;
    else if (character === "}" && --braces === 0) return { end: at + 1, depth };
  }
  return undefined;
}
