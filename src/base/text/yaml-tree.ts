import { createRequire } from "node:module";
import type { Event, MappingEvent, ScalarEvent, SequenceEvent } from "js-yaml";
import { exactInteger, type Numeric } from "../../../schemas/json-text.js";
import { syntaxError } from "./position.js";
import { yamlAdvice, yamlFaultOffset, yamlReason } from "./yaml-advice.js";

interface Placed {
  offset: number;
  anchor?: string;
}

export type YamlScalar = Placed & { kind: "scalar"; text: string; plain: boolean; value: unknown };
export type YamlAlias = Placed & { kind: "alias"; name: string };
/** A map's children are its keys and values in turn. */
export type YamlCollection = Placed & { kind: "list" | "map"; children: YamlNode[] };
export type YamlNode = YamlScalar | YamlAlias | YamlCollection;

/** The parser's time and memory go by lines and items, not by bytes. */
export const mostYamlItems = 100_000;

type Library = typeof import("js-yaml");

/** The root of each document, in bounded time and depth. Duplicate keys and aliases are left to the caller. */
export function yamlTrees(text: string, maxDepth: number, mostItems = mostYamlItems): YamlNode[] {
  refuseTooManyItems(text, mostItems);
  const library: Library = createRequire(import.meta.url)("js-yaml");
  const { EVENT_ID } = library;
  const roots: YamlNode[] = [];
  const open: YamlNode[][] = [];
  let offset = 0;
  for (const event of eventsOf(library, text, maxDepth)) {
    if (event.type === EVENT_ID.DOCUMENT) open.push(roots);
    else if (event.type === EVENT_ID.POP) open.pop();
    else if (event.type === EVENT_ID.ALIAS) {
      const name = text.slice(event.anchorStart, event.anchorEnd);
      open.at(-1)?.push({ kind: "alias", offset: event.anchorStart - 1, name });
    } else {
      const node = nodeOf(library, text, event);
      // An empty value has no place of its own.
      offset = node.offset = node.offset < 0 ? offset : node.offset;
      open.at(-1)?.push(node);
      if (node.kind !== "scalar") open.push(node.children);
    }
  }
  return roots;
}

function refuseTooManyItems(text: string, most: number): void {
  if (text.length <= most) return;
  const itemStart = /[\n,[{]|[-?] /g;
  for (let count = 1; itemStart.test(text); count++) {
    if (count <= most) continue;
    const reason = `it has more than ${most} lines and items, which is slow to read; send it as JSON`;
    throw syntaxError("YAML", text, itemStart.lastIndex - 1, reason);
  }
}

function eventsOf({ parseEvents, YAMLException }: Library, text: string, maxDepth: number): Event[] {
  try {
    // The library's count runs a little ahead of the data's depth, which the caller checks exactly.
    return parseEvents(text, { maxDepth: maxDepth + 3 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = yamlFaultOffset(text, Math.min(error.mark?.position ?? 0, text.length));
    throw syntaxError("YAML", text, offset, yamlReason(error.reason, text, offset, maxDepth));
  }
}

function nodeOf(
  library: Library,
  text: string,
  event: ScalarEvent | SequenceEvent | MappingEvent,
): YamlScalar | YamlCollection {
  const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
  const tag = event.tagStart < 0 ? "" : text.slice(event.tagStart, event.tagEnd);
  if (tag !== "" && !tag.startsWith("!!")) throw syntaxError("YAML", text, event.tagStart, yamlAdvice.tag);
  if (event.type !== library.EVENT_ID.SCALAR) {
    return {
      kind: event.type === library.EVENT_ID.MAPPING ? "map" : "list",
      offset: event.start,
      anchor,
      children: [],
    };
  }
  const written = library.getScalarValue(text, event);
  const plain = event.style === library.SCALAR_STYLE.PLAIN;
  if (plain && /^[\w-]+:\u00a0/.test(written))
    throw syntaxError("YAML", text, event.valueStart, yamlAdvice.noBreakAfterKey);
  const typed = tag === "" ? plain : /^!!(int|float|bool|null)$/.test(tag);
  const resolved = typed ? library.CORE_SCHEMA.resolveImplicitScalarTag(written).value : written;
  const value = typeof resolved === "number" ? numberOf(written, resolved) : resolved;
  const quoted =
    event.style === library.SCALAR_STYLE.SINGLE_QUOTED || event.style === library.SCALAR_STYLE.DOUBLE_QUOTED;
  return { kind: "scalar", offset: event.valueStart - (quoted ? 1 : 0), anchor, text: written, plain, value };
}

/** An integer keeps its digits, and what JSON has no number for stays text. */
function numberOf(written: string, resolved: number): Numeric | string {
  if (!Number.isFinite(resolved)) return written;
  if (Math.abs(resolved) <= Number.MAX_SAFE_INTEGER) return resolved;
  const digits = /^([+-]?\d+|0x[\da-f]+|0o[0-7]+)(?:\.0*)?$/i.exec(written)?.[1];
  return digits === undefined ? resolved : exactInteger(digits);
}
