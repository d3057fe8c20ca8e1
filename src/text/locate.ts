import type { ParsedNode } from "yaml";
import { withoutBom } from "./parse-data.js";
import { keyOf } from "./parse-yaml.js";
import { type Position, positionAt } from "./position.js";
import { scanJson } from "./scan-json.js";
import { yamlLibrary, yamlTrees } from "./yaml-tree.js";

const deepest = 500;

/** Where a JSON Pointer's key or item starts in JSON or YAML source, or else its nearest ancestor that is there. */
export function locate(source: string, pointer: string): Position {
  const text = withoutBom(source).replace(/\r\n?/g, "\n");
  const segments = pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
  return positionAt(text, offsetInJson(text, segments) ?? offsetInYaml(text, segments));
}

function offsetInJson(text: string, segments: string[]): number | undefined {
  let found = text.search(/\S/);
  const mistake = scanJson(text, (path, offset) => {
    if (path.length <= segments.length && path.every((key, index) => String(key) === segments[index])) found = offset;
  });
  return mistake ? undefined : found;
}

function offsetInYaml(text: string, segments: string[]): number {
  const { isMap, isScalar, isSeq } = yamlLibrary();
  let node = rootOf(text);
  let found = node?.range[0] ?? 0;
  for (const segment of segments) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && keyOf(key) === segment) : undefined;
    const start = isSeq(node) ? node.items[Number(segment)] : pair?.key;
    if (start === undefined) break;
    found = start.range[0];
    node = pair ? pair.value : start;
  }
  return found;
}

function rootOf(text: string): ParsedNode | null {
  try {
    return yamlTrees(text, deepest)[0]?.contents ?? null;
  } catch {
    // Text that does not parse has no places; its reader has already said why.
    return null;
  }
}
