import type { Alias, ParsedNode, Scalar, YAMLMap } from "yaml";
import { isObject, type Values } from "../../schemas/json.js";
import { syntaxError, tooDeep } from "./position.js";
import { quoteTemplate, yamlLibrary, yamlTrees } from "./yaml-tree.js";

/** What aliases may add to a text, in characters. */
const mostRepeated = 1024 * 1024;

/** The documents of a YAML text that are not empty, as plain JSON data. */
export function parseYaml(source: string, limits: { maxDepth: number; maxDocuments: number }): unknown[] {
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const read = readerOf(text, limits.maxDepth);
  const documents: unknown[] = [];
  for (const { contents, range } of yamlTrees(text, limits.maxDepth)) {
    const value = read(contents);
    if (value !== null && documents.push(value) > limits.maxDocuments) {
      throw syntaxError("YAML", text, range[0], "a second document starts here, and only one is expected");
    }
  }
  return documents;
}

/** A key as it was written: `1.10` and `null` are names. */
export function keyOf(node: Scalar): string {
  return typeof node.value === "string" ? node.value : (node.source ?? "");
}

function readerOf(text: string, maxDepth: number): (node: ParsedNode | null) => unknown {
  const { isAlias, isMap, isScalar } = yamlLibrary();
  const anchors = new Map<string, ParsedNode>();
  const targets = new Map<Alias, ParsedNode>();
  const open = new Set<ParsedNode>();
  let aliasesOpen = 0;
  let repeated = 0;
  const mistake = (node: ParsedNode, reason: string) => syntaxError("YAML", text, node.range[0], reason);

  function read(node: ParsedNode | null): unknown {
    if (node === null) return null;
    if (isAlias(node)) return readAlias(node);
    if (node.anchor !== undefined && aliasesOpen === 0) anchors.set(node.anchor, node);
    if (node.tag?.startsWith("!")) throw mistake(node, "YAML reads ! as the start of a tag; put the value in quotes");
    if (isScalar(node))
      return typeof node.value === "number" && !Number.isFinite(node.value) ? node.source : node.value;
    if (open.size >= maxDepth) throw mistake(node, tooDeep(maxDepth));
    open.add(node);
    const value = isMap(node) ? readMap(node) : node.items.map(read);
    open.delete(node);
    return value;
  }

  /** Each use is a copy, so the data is a tree. */
  function readAlias(alias: Alias.Parsed): unknown {
    const target = targets.get(alias) ?? anchors.get(alias.source);
    if (target === undefined)
      throw mistake(alias, "YAML reads * as an alias, and this one has no anchor; quote the value");
    if (open.has(target)) throw mistake(alias, "this alias refers to a value that contains it");
    targets.set(alias, target);
    repeated += target.range[1] - target.range[0] + 8;
    if (repeated > mostRepeated) throw mistake(alias, `its aliases repeat more than ${mostRepeated} characters`);
    aliasesOpen++;
    const value = read(target);
    aliasesOpen--;
    return value;
  }

  function readMap(map: YAMLMap.Parsed): Values {
    const entries = new Map<string, unknown>();
    const written = new Set<string>();
    for (const { key, value } of map.items) {
      const name = readKey(map, key);
      if (written.has(name))
        throw mistake(key, `the key ${JSON.stringify(name.slice(0, 64))} is a duplicate; keep one`);
      written.add(name);
      if (name === "<<" && isScalar(key) && key.type === "PLAIN") merge(entries, key, read(value));
      else entries.set(name, read(value));
    }
    // Unlike assignment, this keeps `__proto__` as an ordinary key.
    return Object.fromEntries(entries);
  }

  function readKey(map: YAMLMap.Parsed, key: ParsedNode): string {
    if (map.flow && isMap(key)) throw mistake(map, quoteTemplate);
    const value = read(key);
    if (typeof value === "object" && value !== null) {
      throw mistake(key, text.startsWith("{{", key.range[0]) ? quoteTemplate : "a key must be text; put it in quotes");
    }
    const name = isScalar(key) ? keyOf(key) : String(value);
    if (name.startsWith("\u00a0")) throw mistake(key, "this line is indented with no-break spaces; use plain ones");
    return name;
  }

  function merge(entries: Map<string, unknown>, key: ParsedNode, sources: unknown): void {
    for (const source of [sources].flat()) {
      if (!isObject(source)) throw mistake(key, "<< merges a map, or a list of maps");
      for (const [name, value] of Object.entries(source)) if (!entries.has(name)) entries.set(name, value);
    }
  }

  return read;
}
