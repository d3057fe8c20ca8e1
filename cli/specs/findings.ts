import { ChainyardError, type Fault } from "../../src/base/errors.js";
import { locate } from "../../src/base/text/locate.js";

/** Something wrong with a file, at its place there. */
export interface Finding {
  file: string;
  line: number;
  column: number;
  severity: "error" | "warning";
  code: string;
  /** A JSON Pointer into the file. */
  path?: string;
  message: string;
}

export interface Source {
  path: string;
  text: string;
}

export function findingAt({ path, text }: Source, fault: Fault, severity: Finding["severity"] = "error"): Finding {
  return { file: path, ...locate(text, fault.path), severity, ...fault };
}

/** An error's faults, each at its place. A syntax error has its place in its message. A bug is thrown on. */
export function findingsOfError(source: Source, error: unknown): Finding[] {
  if (!(error instanceof ChainyardError)) throw error;
  const { code, message, details } = error;
  if (details.errors?.length) return details.errors.map((fault) => findingAt(source, fault));
  const [place = "", line = 1, column = 1] = / at line (\d+), column (\d+)/.exec(message) ?? [];
  const position = { line: Number(line), column: Number(column) };
  return [{ file: source.path, ...position, severity: "error", code, message: message.replace(place, "") }];
}

export function hasErrors(findings: Finding[]): boolean {
  return findings.some(({ severity }) => severity === "error");
}

/** The form that compilers use, which editors and terminals turn into a link. */
export function findingLine({ file, line, column, severity, code, message }: Finding): string {
  return `${file}:${line}:${column}: ${severity}: ${message} [${code}]`;
}

/** The files' findings, each file's from its top down. */
export function findingsIn(files: Iterable<{ findings: Finding[] }>): Finding[] {
  return [...files].flatMap(({ findings }) => findings.toSorted((a, b) => a.line - b.line || a.column - b.column));
}
