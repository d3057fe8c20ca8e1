import { isObject, type JsonSchema, type Values } from "../../../../../schemas/json.js";
import { toJson } from "../../../../../schemas/json-text.js";

/** Space is bounded, because a small model that may write it for ever sometimes does. */
const primitives = String.raw`
space ::= (" " | "\n" [ \t]{0,16})?
character ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
string ::= "\"" character* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
comma ::= "," space
member ::= string ":" space value
object ::= "{" space (member (comma member)* space)? "}"
array ::= "[" space (value (comma value)* space)? "]"
value ::= object | array | string | number | boolean | null
`;

/** llama.cpp unrolls counted repetitions, so larger bounds are left to the validation that follows. */
const mostRepetitions = 200;

/**
 * A llama.cpp grammar (GBNF), whose root may refer to the JSON of schemas. Patterns, formats and ranges are not enforced.
 * node-llama-cpp's own conversion makes every optional field required, and turns `anyOf` and `{}` into null.
 */
export function grammarOf(rootOf: (ruleFor: (schema: JsonSchema) => string) => string): string {
  const rules = new Map<string, string>();
  const visited = new Map<Values, string>();

  function rule(body: string): string {
    const name = rules.get(body) ?? `rule-${rules.size}`;
    rules.set(body, name);
    return name;
  }

  /** A part that a union's members share is converted once, or nesting would multiply the work. */
  function visit(node: unknown): string {
    if (!isObject(node)) return "value";
    const grammar = visited.get(node) ?? convert(node);
    visited.set(node, grammar);
    return grammar;
  }

  function convert(node: Values): string {
    if ("const" in node) return literal(node.const);
    if (isList(node.enum)) return rule(node.enum.map(literal).join(" | "));
    const { anyOf, oneOf, allOf, ...shared } = node;
    if (isList(allOf)) return visit(allOf.reduce<Values>(merge, { ...shared, anyOf, oneOf }));
    const members = anyOf ?? oneOf;
    // Merging a union into an object's fields would repeat them for each member, so there the fields decide.
    if (isList(members) && !node.properties && !node.items) {
      return rule(members.map((member) => visit(merge(shared, member))).join(" | "));
    }
    const types = [node.type ?? (node.properties ? "object" : node.items ? "array" : "value")].flat();
    return rule(types.map((type) => ofType(type, node)).join(" | ") || "value");
  }

  function ofType(type: unknown, node: Values): string {
    if (type === "object") return `"{" space ${fieldsOf(node)} "}"`;
    if (type === "array") return `"[" space ${itemsOf(node)} "]"`;
    if (type === "string") return String.raw`"\"" character${count(node.minLength, node.maxLength)} "\""`;
    return type === "integer" || type === "number" || type === "boolean" || type === "null" ? type : "value";
  }

  function itemsOf({ items, prefixItems, minItems, maxItems }: Values): string {
    if (isList(prefixItems)) return `${prefixItems.map(visit).join(" comma ")} space`;
    if (maxItems === 0) return "";
    const item = visit(items);
    const some = `${item} (comma ${item})${count(Number(minItems) - 1, Number(maxItems) - 1)} space`;
    return minItems ? some : `(${some})?`;
  }

  /** The fields come in the schema's order. An object that names none is a free-form map. */
  function fieldsOf({ properties, required, additionalProperties }: Values): string {
    const fields = Object.entries(isObject(properties) ? properties : {});
    if (fields.length === 0) {
      const member = `string ":" space ${visit(additionalProperties)}`;
      return additionalProperties === false ? "" : `(${member} (comma ${member})* space)?`;
    }
    const needed = new Set(isList(required) ? required : []);
    // Built from the last field back: what may come when no field is written yet, and what may follow one.
    let opening = "";
    let following = "space";
    for (const [name, field] of fields.reverse()) {
      const member = `${literal(name)} ":" space ${visit(field)}`;
      opening = rule(`${member} ${following}${needed.has(name) ? "" : ` | ${opening || '""'}`}`);
      following = rule(`(comma ${member})${needed.has(name) ? "" : "?"} ${following}`);
    }
    return opening;
  }

  const root = rootOf(visit);
  return `root ::= ${root}${primitives}${[...rules].map(([body, name]) => `${name} ::= ${body}\n`).join("")}`;
}

function merge(base: Values, more: unknown): Values {
  if (!isObject(more)) return base;
  const merged = { ...base, ...more };
  if (isObject(base.properties) && isObject(more.properties)) {
    merged.properties = { ...base.properties, ...more.properties };
  }
  if (isList(base.required) && isList(more.required)) merged.required = [...base.required, ...more.required];
  return merged;
}

/** GBNF escapes quotes and backslashes as JSON does. */
export function quoted(text: string): string {
  return toJson(text);
}

function literal(value: unknown): string {
  return quoted(toJson(value));
}

function count(least: unknown, most: unknown): string {
  const usable = (bound: unknown) => typeof bound === "number" && bound >= 0 && bound <= mostRepetitions;
  return `{${usable(least) ? least : 0},${usable(most) ? most : ""}}`;
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}
