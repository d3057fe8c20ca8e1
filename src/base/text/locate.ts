import { withoutBom } from "./parse-data.js";
import { pairsOf } from "./parse-yaml.js";
import { type Position, positionAt } from "./position.js";
import { scanJson } from "./scan-json.js";
import { type YamlNode, yamlTrees } from "./yaml-tree.js";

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
  let node = rootOf(text);
  let found = node?.offset ?? 0;
  for (const segment of segments) {
    const pair =
      node?.kind === "map" ? pairsOf(node).find(([key]) => key.kind === "scalar" && key.text === segment) : undefined;
    const start = node?.kind === "list" ? node.children[Number(segment)] : pair?.[0];
    if (start === undefined) break;
    found = start.offset;
    node = pair?.[1] ?? start;
  }
  return found;
}

function rootOf(text: string): YamlNode | undefined {
  try {
    return yamlTrees(text, deepest)[0];
  } catch {
    // Text that does not parse has no places; its reader has already said why.
    return undefined;
  }
}
