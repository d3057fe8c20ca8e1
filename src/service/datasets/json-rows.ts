import { isObject } from "../../../schemas/json.js";
import { ChainyardError, messageOf } from "../../base/errors.js";
import { parseJson } from "../../base/text/parse-json.js";
import { positionAt } from "../../base/text/position.js";
import type { Row } from "./row.js";

/** The values of JSON Lines or of a JSON list, parsed one at a time so that a large file never holds up the service. */
export function* jsonRows(text: string, maxDepth: number): Generator<Row> {
  const between = /[\s,\ufeff]*/y;
  const skipFrom = (offset: number) => {
    between.lastIndex = offset;
    between.test(text);
    return between.lastIndex;
  };
  let start = skipFrom(0);
  let inList = text[start] === "[";
  if (inList) start = skipFrom(start + 1);
  let [line, nextBreak] = [1, text.indexOf("\n")];
  while (start < text.length) {
    for (; nextBreak !== -1 && nextBreak < start; line += 1) nextBreak = text.indexOf("\n", nextBreak + 1);
    const closesList = inList && text[start] === "]";
    const end = closesList ? start + 1 : endOfValue(text, start);
    if (closesList) inList = false;
    else yield* unwrapped(parseAt(text, start, end, maxDepth), line);
    start = skipFrom(end);
  }
  if (inList) {
    const message = `The JSON list is never closed, so the file may have been cut short after line ${line}.`;
    throw new ChainyardError("invalid_request", message);
  }
}

/** `{"cases": [...]}` is a list too. */
function unwrapped(value: unknown, line: number): Row[] {
  const list = isObject(value) && Object.keys(value).length === 1 ? value.cases : undefined;
  if (!Array.isArray(list) || !list.every(isObject)) return [{ value, place: `line ${line}` }];
  return list.map((value, index) => ({ value, place: `/cases/${index}` }));
}

/** Where the brackets that open here close. What is not JSON ends at its line's end, and the parser says why. */
function endOfValue(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let offset = start; offset < text.length; offset += 1) {
    const character = text[offset];
    if (character === "\n" && (inString || depth === 0)) return offset;
    if (inString) {
      if (character === "\\") offset += 1;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if (character === "{" || character === "[") depth += 1;
    else if (character === "}" || character === "]") {
      if (--depth <= 0) return depth === 0 || offset === start ? offset + 1 : offset;
    } else if (character === "," && depth === 0) return offset;
  }
  return text.length;
}

function parseAt(text: string, start: number, end: number, maxDepth: number): unknown {
  try {
    return parseJson(text.slice(start, end), maxDepth);
  } catch {
    // Parsed again in its own place, so that the error has the file's line and column.
    const { line, column } = positionAt(text, start);
    try {
      return parseJson("\n".repeat(line - 1) + " ".repeat(column - 1) + text.slice(start, end), maxDepth);
    } catch (error) {
      throw new ChainyardError("invalid_request", `The case at line ${line} cannot be read. ${messageOf(error)}`);
    }
  }
}
