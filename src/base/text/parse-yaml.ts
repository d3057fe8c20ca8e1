import { isObject, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { syntaxError, tooDeep } from "./position.js";
import { yamlAdvice } from "./yaml-advice.js";
import { type YamlAlias, type YamlCollection, type YamlNode, yamlTrees } from "./yaml-tree.js";

/** What aliases may add to a text, in characters of JSON, roughly. */
const mostRepeated = 1024 * 1024;

/** The documents of a YAML text that are not empty, as plain JSON data. */
export function parseYaml(
  source: string,
  limits: { maxDepth: number; maxDocuments: number; mostYamlItems?: number },
): unknown[] {
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const read = readerOf(text, limits.maxDepth);
  const documents: unknown[] = [];
  for (const root of yamlTrees(text, limits.maxDepth, limits.mostYamlItems)) {
    const value = read(root);
    if (value !== null && documents.push(value) > limits.maxDocuments) {
      throw syntaxError("YAML", text, root.offset, "a second document starts here, and only one is expected");
    }
  }
  return documents;
}

function readerOf(text: string, maxDepth: number): (node: YamlNode) => unknown {
  const anchors = new Map<string, YamlNode>();
  const targets = new Map<YamlAlias, YamlNode>();
  const open = new Set<YamlNode>();
  let aliasesOpen = 0;
  let repeated = 0;
  const mistake = (node: YamlNode, reason: string) => syntaxError("YAML", text, node.offset, reason);

  function read(node: YamlNode): unknown {
    if (node.kind === "alias") return readAlias(node);
    if (aliasesOpen > 0) repeated += 4 + (node.kind === "scalar" ? node.text.length : 0);
    else if (node.anchor !== undefined) anchors.set(node.anchor, node);
    if (node.kind === "scalar") return node.value;
    if (open.size >= maxDepth) throw mistake(node, tooDeep(maxDepth));
    open.add(node);
    const value = node.kind === "map" ? readMap(node) : node.children.map(read);
    open.delete(node);
    return value;
  }

  /** Each use is a copy, so the data is a tree. */
  function readAlias(alias: YamlAlias): unknown {
    const target = targets.get(alias) ?? anchors.get(alias.name);
    if (target === undefined) throw mistake(alias, yamlAdvice.alias);
    if (open.has(target)) throw mistake(alias, "this alias refers to a value that contains it");
    targets.set(alias, target);
    aliasesOpen++;
    const value = read(target);
    aliasesOpen--;
    if (repeated > mostRepeated) throw mistake(alias, `its aliases repeat more than ${mostRepeated} characters`);
    return value;
  }

  function readMap(map: YamlCollection): Values {
    const entries = new Map<string, unknown>();
    const written = new Set<string>();
    for (const [key, value] of pairsOf(map)) {
      const name = readKey(map, key);
      if (written.has(name)) throw mistake(key, `the key ${toJson(name.slice(0, 64))} is a duplicate; keep one`);
      written.add(name);
      if (name === "<<" && key.kind === "scalar" && key.plain) merge(entries, key, read(value));
      else entries.set(name, read(value));
    }
    // Unlike assignment, this keeps `__proto__` as an ordinary key.
    return Object.fromEntries(entries);
  }

  /** A key as it was written: `1.10` and `null` are names. */
  function readKey(map: YamlCollection, key: YamlNode): string {
    if (key.kind === "map" && text.startsWith("{{", map.offset)) throw mistake(map, yamlAdvice.template);
    const value = read(key);
    if (typeof value === "object" && value !== null) throw mistake(key, "a key must be text; put it in quotes");
    if (key.kind !== "scalar") return String(value);
    if (key.plain && key.text.startsWith("\u00a0")) throw mistake(key, yamlAdvice.noBreakSpace);
    return key.text;
  }

  function merge(entries: Map<string, unknown>, key: YamlNode, sources: unknown): void {
    for (const source of [sources].flat()) {
      if (!isObject(source)) throw mistake(key, "<< merges a map, or a list of maps");
      for (const [name, value] of Object.entries(source)) if (!entries.has(name)) entries.set(name, value);
    }
  }

  return read;
}

export function pairsOf({ children }: YamlCollection): [key: YamlNode, value: YamlNode][] {
  const pairs: [YamlNode, YamlNode][] = [];
  for (let index = 0; index < children.length; index += 2) {
    const [key, value] = [children[index], children[index + 1]];
    if (key && value) pairs.push([key, value]);
  }
  return pairs;
}
