import { fromJson } from "../../../schemas/json-text.js";
import { computeElsewhere } from "../threads/compute-elsewhere.js";
import { decodeText } from "./decode.js";
import { parseJson } from "./parse-json.js";
import { parseYaml } from "./parse-yaml.js";

export interface ParseOptions {
  format?: "json" | "yaml";
  /** The most arrays and objects that may enclose one another. */
  maxDepth: number;
  /** For a reader that has the time for more than usual. */
  mostYamlItems?: number;
}

/** Reads JSON or YAML as plain JSON data. What is wrong is an `invalid_request` with its cause, line and column. */
export function parseData(text: string, { format, maxDepth, mostYamlItems }: ParseOptions): unknown {
  const source = withoutBom(text);
  if (format === "json" || (format === undefined && looksLikeJson(source))) return parseJson(source, maxDepth);
  return parseYaml(source, { maxDepth, maxDocuments: 1, mostYamlItems })[0] ?? null;
}

/** `parseData` for bytes in any charset. It gives nothing for a blank text. */
export function parseBytes(bytes: Uint8Array, options: ParseOptions & { charset?: string }): unknown {
  const text = decodeText(bytes, options.charset);
  return text.trim() === "" ? undefined : parseData(text, options);
}

/** The longest texts that are read in a moment, however dense they are. */
const mostCharacters = { json: 512 * 1024, yaml: 32 * 1024 };

/** `parseData` on another thread, for a text that is long enough to need it. Otherwise it gives nothing. */
export function parseLargeData(text: string, options: ParseOptions): Promise<unknown> | undefined {
  if (text.length <= mostCharacters.yaml) return undefined;
  if (text.length <= mostCharacters[options.format ?? (looksLikeJson(text) ? "json" : "yaml")]) return undefined;
  return computeElsewhere({ module: "src/base/text/parse-data.js", name: "parseData" }, [text, options]);
}

/** `fromJson`, which for a long text is done on another thread. */
export function fromLongJson<Value>(json: string): Value | Promise<Value> {
  if (json.length <= mostCharacters.json) return fromJson<Value>(json);
  return computeElsewhere<Value>({ module: "schemas/json-text.js", name: "fromJson" }, [json]);
}

/** Reads the documents that `---` separates, leaving out the empty ones. */
export function parseYamlDocuments(text: string, { maxDepth }: Pick<ParseOptions, "maxDepth">): unknown[] {
  return parseYaml(withoutBom(text), { maxDepth, maxDocuments: Number.POSITIVE_INFINITY });
}

export function withoutBom(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** Broken JSON counts, so that it gets JSON's advice. `{type: llm}` does not: it is YAML. */
function looksLikeJson(text: string): boolean {
  const opening = /^[\s[{]*/.exec(text)?.[0] ?? "";
  const next = text.slice(opening.length, opening.length + 6);
  if (opening.trim() === "") return /^\/[/*]/.test(next);
  return !/^[A-Za-z_$'#&*]/.test(next) || /^(true|false|null)\b/.test(next);
}
