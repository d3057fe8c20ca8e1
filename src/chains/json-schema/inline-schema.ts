import { unescape as percentDecode } from "node:querystring";
import { isObject, type JsonSchema, pointerTo, type Values } from "../../../schemas/json.js";
import { aFile } from "./file-type.js";
import { describeValue, isJsonType, quote } from "./json-types.js";
import { keywordProblem } from "./keyword-problem.js";
import { asSchema, constraintsOf, isConstraint, keywordShapes, listAt } from "./keywords.js";
import { modernise } from "./modernise.js";

export interface Inlined {
  /** Without whatever had a problem, and so never stricter than what was written. Its `$ref`s' targets are shared. */
  schema: JsonSchema;
  problems: { path: string; message: string }[];
  /** The subschemas that have a `default`. */
  defaulted: { path: string; schema: JsonSchema }[];
}

interface Inlining extends Omit<Inlined, "schema"> {
  root: unknown;
  takesFiles: boolean;
  done: Map<Values, { schema: JsonSchema; loosened: boolean }>;
  open: Set<Values>;
  /** Rises whenever a constraint is left out. */
  loosenings: number;
}

const deepest = 64;

/** Where a looser subschema, or an absent keyword, would make the whole stricter, these keywords go with it. */
const fallWith: Record<string, string[]> = {
  not: ["not"],
  if: ["if", "then", "else"],
  contains: ["maxContains"],
  minContains: ["contains"],
};
const fallWithoutIt: Record<string, string[]> = {
  ...fallWith,
  prefixItems: ["items"],
  properties: ["additionalProperties"],
  patternProperties: ["additionalProperties"],
};

/** Reads a schema as written into the subset. Each part is read once, however many `$ref`s lead to it. */
export function inlineSchema(root: unknown, pointer: string, { takesFiles = false } = {}): Inlined {
  const found = { problems: [], defaulted: [], loosenings: 0 };
  const inlining: Inlining = { root, takesFiles, ...found, done: new Map(), open: new Set() };
  const schema = asSchema(read(root, "", inlining));
  const placed = <Item extends { path: string }>(item: Item) => ({ ...item, path: pointer + item.path });
  return { schema, problems: inlining.problems.map(placed), defaulted: inlining.defaulted.map(placed) };
}

function leaveOut(path: string, message: string, inlining: Inlining): JsonSchema {
  inlining.problems.push({ path, message });
  inlining.loosenings++;
  return {};
}

function read(written: unknown, path: string, inlining: Inlining): JsonSchema | boolean {
  if (typeof written === "boolean") return written;
  if (!isObject(written)) {
    const example = `{"type": "${isJsonType(written) ? written : "string"}"}`;
    return leaveOut(path, `A schema is an object such as ${example}, not ${describeValue(written)}.`, inlining);
  }
  const done = inlining.done.get(written);
  if (done) {
    if (done.loosened) inlining.loosenings++;
    return done.schema;
  }
  if (inlining.open.has(written))
    return leaveOut(path, "The schema refers to itself; cycles are not supported.", inlining);
  if (inlining.open.size >= deepest) return leaveOut(path, `The schema is nested more than ${deepest} deep.`, inlining);

  const before = inlining.loosenings;
  inlining.open.add(written);
  const own = readKeywords(written, path, inlining);
  const schema = written.$ref === undefined ? own : join(follow(written.$ref, `${path}/$ref`, inlining), own);
  inlining.open.delete(written);
  inlining.done.set(written, { schema, loosened: inlining.loosenings > before });
  if (Object.hasOwn(own, "default")) inlining.defaulted.push({ path: `${path}/default`, schema });
  return schema;
}

function readKeywords(written: Values, path: string, inlining: Inlining): JsonSchema {
  const schema: Values = {};
  const fallen: string[] = [];
  const keywords = modernise(written);
  keywords.delete("$ref");
  const types = [keywords.get("type")].flat();
  const isFile =
    inlining.takesFiles && types.includes("file") && types.every((type) => type === "file" || type === "null");
  if (isFile) keywords.set("type", types.length === 1 ? "object" : ["object", "null"]);
  for (const [keyword, value] of keywords) {
    const place = pointerTo(path, keyword);
    const problem = keywordProblem(keyword, value);
    const before = inlining.loosenings;
    if (problem) leaveOut(place, problem, inlining);
    else schema[keyword] = readValue(keyword, value, place, inlining);
    if (inlining.loosenings === before || !isConstraint(keyword)) continue;
    fallen.push(...((problem ? fallWithoutIt : fallWith)[keyword] ?? []));
    if (keyword === "oneOf" && !problem) {
      if (!keywords.has("anyOf")) schema.anyOf = schema.oneOf;
      fallen.push("oneOf");
    }
  }
  for (const keyword of fallen) delete schema[keyword];
  return isFile ? { ...aFile, ...schema } : schema;
}

function readValue(keyword: string, value: unknown, path: string, inlining: Inlining): unknown {
  const shape = keywordShapes.get(keyword);
  if (shape === "schema") return read(value, path, inlining);
  if (shape === "namedSchemas" && isObject(value)) {
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([name, part]) => [name, read(part, pointerTo(path, name), inlining)]));
  }
  if (!Array.isArray(value)) return value;
  if (shape === "schemas") return value.map((part, index) => read(part, pointerTo(path, index), inlining));
  return shape === "types" || shape === "names" ? [...new Set(value)] : value;
}

function follow(reference: unknown, path: string, inlining: Inlining): JsonSchema {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) {
    return leaveOut(path, '"$ref" must point into this schema, as "#/$defs/name" does; nothing is fetched.', inlining);
  }
  let target = inlining.root;
  const keys = reference.split("/").slice(1).map(unescapeKey);
  for (const key of keys) {
    const found = typeof target === "object" && target !== null && Object.hasOwn(target, key);
    if (!found) return leaveOut(path, `${quote(reference)} points to nothing in this schema.`, inlining);
    target = Reflect.get(Object(target), key);
  }
  if (isObject(target) && inlining.open.has(target)) {
    return leaveOut(path, `${quote(reference)} leads back to itself; cycles are not supported.`, inlining);
  }
  return asSchema(
    read(
      target,
      keys.reduce((pointer, key) => pointerTo(pointer, key), ""),
      inlining,
    ),
  );
}

function unescapeKey(segment: string): string {
  return percentDecode(segment).replaceAll("~1", "/").replaceAll("~0", "~");
}

/** A `$ref`'s target, with the keywords written beside it. */
function join(target: JsonSchema, own: JsonSchema): JsonSchema {
  if (Object.keys(own).length === 0) return target;
  if (constraintsOf(own).length === 0) return { ...target, ...own };
  return { ...own, allOf: [target, ...listAt(own, "allOf")] };
}
