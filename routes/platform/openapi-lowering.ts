import { isObject, type JsonSchema, type Values } from "../../schemas/json.js";
import { describeSchema, eitherSchema } from "../../src/chains/json-schema/combine.js";
import { type JsonType, listedValues, quote, quoteSome, typesOf } from "../../src/chains/json-schema/json-types.js";
import { asSchema, itemSchema, listAt } from "../../src/chains/json-schema/keywords.js";

/**
 * Lowers JSON Schema 2020-12 to the part of OpenAPI 3.0 that every client generator digests. A result allows all that
 * its source does, and may allow more: what cannot be typed is told in the description, and the service still checks it.
 */
export class Lowering {
  private readonly taken: Set<string>;

  /** Objects and enums are added to these components, since generators name those in place badly or not at all. */
  constructor(private readonly components: Values) {
    this.taken = new Set(Object.keys(components).map(identifierOf));
  }

  /** A reference to an object's component, which has exactly this name. */
  component(schema: JsonSchema, name: string): Values {
    this.components[name] = this.object(schema, name);
    return { $ref: `#/components/schemas/${name}` };
  }

  private lower(source: JsonSchema, name: string): Values {
    const { schema, nullable } = simplified(source);
    const type = soleTypeOf(schema);
    const lowered = type ? this.ofType(type, schema, name, nullable) : {};
    const isLoose = !type || (listedValues(schema) !== undefined && !lowered.$ref);
    const told = isLoose ? describeSchema(source) : "any value";
    const description = sentences(
      schema.description,
      told !== "any value" && `Allows: ${told}`,
      typeof schema.format === "string" && `Format: ${schema.format}`,
      // Given a default, generators make the field required or always send it.
      "default" in schema && `Default: ${quote(schema.default)}`,
    );
    const extras = { description, nullable: (type && nullable) || undefined, deprecated: schema.deprecated };
    if (!lowered.$ref) return { ...lowered, ...extras };
    return Object.values(extras).some(Boolean) ? { allOf: [lowered], ...extras } : lowered;
  }

  private ofType(type: Exclude<JsonType, "null">, schema: JsonSchema, name: string, nullable: boolean): Values {
    const kept = (...keywords: string[]) => Object.fromEntries(keywords.map((keyword) => [keyword, schema[keyword]]));
    switch (type) {
      case "boolean":
        return { type };
      case "integer":
      case "number":
        return { type, format: type === "integer" ? "int64" : "double", ...boundsOf(schema, type) };
      case "string": {
        const values = listedValues(schema);
        if (values && !nullable && canBeConstants(values)) return this.named(name, () => ({ type, enum: values }));
        return { type, ...kept("minLength", "maxLength", "pattern") };
      }
      case "array":
        return { type, items: this.lower(itemSchema(schema), `${name}Item`), ...kept("minItems", "maxItems") };
      case "object":
        if (Object.keys(asSchema(schema.properties)).length === 0) return this.object(schema, name);
        return this.named(name, (unique) => this.object(schema, unique));
    }
  }

  private object(schema: JsonSchema, name: string): Values {
    const given = Object.entries(asSchema(schema.properties));
    const fields = new Map<string, [string, unknown]>();
    const others: string[] = [];
    for (const field of given) {
      const identifier = identifierOf(field[0]);
      if (identifier === "" || fields.has(identifier)) others.push(field[0]);
      else fields.set(identifier, field);
    }
    const properties = Object.fromEntries(
      Array.from(fields.values(), ([key, field]) => [key, this.lower(asSchema(field), name + pascalCase(key))]),
    );
    const required = listAt(schema, "required").filter((key) => Object.hasOwn(properties, String(key)));
    const isMap = given.length === 0 && !schema.patternProperties && isObject(schema.additionalProperties);
    const isOpen =
      given.length === 0 || others.length > 0 || Boolean(schema.patternProperties ?? schema.additionalProperties);
    const rest = isMap ? this.lower(asSchema(schema.additionalProperties), `${name}Value`) : {};
    return {
      type: "object",
      description: sentences(others.length > 0 && `Also has, under names that no field can have: ${quoteSome(others)}`),
      properties: fields.size > 0 ? properties : undefined,
      required: required.length > 0 ? required : undefined,
      additionalProperties: isOpen ? rest : undefined,
    };
  }

  private named(wanted: string, build: (name: string) => Values): Values {
    // Generators name files after components.
    const stem = wanted.slice(0, 80);
    const name = this.taken.has(identifierOf(stem)) ? `${stem}N${this.taken.size}` : stem;
    this.taken.add(identifierOf(name));
    this.components[name] = build(name);
    return { $ref: `#/components/schemas/${name}` };
  }
}

/** One schema in place of its alternatives or its parts, and whether it allows null. */
function simplified(source: JsonSchema): { schema: JsonSchema; nullable: boolean } {
  const types = typesOf(source);
  if (types) return { schema: source, nullable: types.includes("null") };
  const { anyOf, oneOf, allOf, ...own } = source;
  const options = listAt(source, anyOf ? "anyOf" : "oneOf").map((option) => simplified(asSchema(option)));
  if (options.length > 0) {
    const values = options.map(({ schema }) => schema).filter((schema) => typesOf(schema)?.join() !== "null");
    return { schema: { ...eitherSchema(values), ...own }, nullable: options.some(({ nullable }) => nullable) };
  }
  const parts = listAt(source, "allOf").map((part) => simplified(asSchema(part)));
  const typed = parts.find(({ schema }) => typesOf(schema));
  if (!typed) return { schema: own, nullable: false };
  const all = [own, ...parts.map(({ schema }) => schema)];
  const properties = Object.fromEntries(all.flatMap((part) => Object.entries(asSchema(part.properties))));
  const required = [...new Set(all.flatMap((part) => listAt(part, "required")))];
  return { schema: { ...typed.schema, ...own, properties, required }, nullable: typed.nullable };
}

function soleTypeOf(schema: JsonSchema): Exclude<JsonType, "null"> | undefined {
  const types = new Set(typesOf(schema)?.filter((type) => type !== "null"));
  if (types.has("number")) types.delete("integer");
  return types.size === 1 ? [...types][0] : undefined;
}

/** In 3.0 an exclusive bound is a flag beside the bound. */
function boundsOf(schema: JsonSchema, type: "integer" | "number"): Values {
  const side = (inclusive: string, exclusive: string) => {
    const bound = schema[exclusive] ?? schema[inclusive];
    if (bound === undefined || (type === "integer" && !Number.isSafeInteger(bound))) return {};
    return { [inclusive]: bound, [exclusive]: exclusive in schema || undefined };
  };
  return { ...side("minimum", "exclusiveMinimum"), ...side("maximum", "exclusiveMaximum") };
}

/** What is left of a name in every generated language. Two that leave the same would collide. */
function identifierOf(name: string): string {
  return name.replace(/[^A-Za-z0-9]/g, "").toLowerCase();
}

function canBeConstants(values: readonly unknown[]): boolean {
  const plain = values.filter((value) => typeof value === "string" && /^[A-Za-z][\w .-]*$/.test(value));
  return values.length > 0 && new Set(plain.map(String).map(identifierOf)).size === values.length;
}

function pascalCase(name: string): string {
  return name.replace(/[^A-Za-z0-9]*([A-Za-z0-9]?)([A-Za-z0-9]*)/g, (_, first, rest) => first.toUpperCase() + rest);
}

function sentences(...parts: unknown[]): string | undefined {
  const given = parts.filter((part) => typeof part === "string" && part !== "").map(String);
  return (
    given.map((part, index) => (index + 1 < given.length ? part.replace(/\.?$/, ".") : part)).join(" ") || undefined
  );
}
