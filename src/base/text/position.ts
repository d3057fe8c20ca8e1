import { ChainyardError } from "../errors.js";

/** A place in a text, as editors count it: both from 1. */
export interface Position {
  line: number;
  column: number;
}

export function positionAt(text: string, offset: number): Position {
  let [line, lineStart] = [1, 0];
  for (let end = text.indexOf("\n"); end !== -1 && end < offset; end = text.indexOf("\n", lineStart)) {
    line++;
    lineStart = end + 1;
  }
  return { line, column: offset - lineStart + 1 };
}

/** The reason never quotes the text, which may hold a secret. */
export function syntaxError(format: "JSON" | "YAML", text: string, offset: number, reason: string): ChainyardError {
  const { line, column } = positionAt(text, offset);
  return new ChainyardError("invalid_request", `Invalid ${format} at line ${line}, column ${column}: ${reason}.`);
}

export function tooDeep(maxDepth: number): string {
  return `it is nested more than ${maxDepth} deep (limits.json_depth)`;
}
