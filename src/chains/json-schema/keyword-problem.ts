import { isObject } from "../../../schemas/json.js";
import { patternProblem } from "../../base/bounded/pattern.js";
import { didYouMean } from "../../base/text/suggest.js";
import { describeValue, isJsonType, jsonTypeOf, jsonTypes, quote } from "./json-types.js";
import { keywordShapes, type Shape } from "./keywords.js";

const unsupported = /^(unevaluated(Items|Properties)|\$(dynamic|recursive)(Ref|Anchor)|\$vocabulary|contentSchema)$/;

const typeHabits = new Map(
  Object.entries({
    ...{ str: "string", text: "string", int: "integer", float: "number", double: "number" },
    ...{ bool: "boolean", list: "array", dict: "object", map: "object" },
  }),
);

const isFiniteNumber = (value: unknown) => typeof value === "bigint" || Number.isFinite(value);
const isNames = (value: unknown) => Array.isArray(value) && value.every((name) => typeof name === "string");
const isFilledList = (value: unknown) => Array.isArray(value) && value.length > 0;

const expectations: Record<Shape, [phrase: string, holds: (value: unknown) => boolean]> = {
  any: ["any value", () => true],
  schema: ["a schema", () => true],
  text: ["a string", (value) => typeof value === "string"],
  pattern: ["a string", (value) => typeof value === "string"],
  flag: ["true or false", (value) => typeof value === "boolean"],
  number: ["a number", isFiniteNumber],
  positive: ["a number above 0", (value) => isFiniteNumber(value) && Number(value) > 0],
  count: ["a whole number, 0 or more", (value) => jsonTypeOf(value) === "integer" && Number(value) >= 0],
  list: ["a list", Array.isArray],
  values: ["a list of at least one value", isFilledList],
  schemas: ["a list of at least one schema", isFilledList],
  names: ["a list of property names", isNames],
  namedSchemas: ["an object of schemas", isObject],
  namedNames: ["an object of lists of names", (value) => isObject(value) && Object.values(value).every(isNames)],
  types: [
    'the name of a type, or a list of them (write "null" in quotes)',
    (value) => typeof value === "string" || (isFilledList(value) && isNames(value)),
  ],
};

/** What is wrong with one keyword and its value, subschemas apart. */
export function keywordProblem(keyword: string, value: unknown): string | undefined {
  const shape = keywordShapes.get(keyword);
  if (!shape) {
    if (unsupported.test(keyword)) return `"${keyword}" is outside the supported subset of JSON Schema.`;
    const advice = didYouMean(keyword, keywordShapes.keys()) || ` An object's fields go under "properties".`;
    return `${quote(keyword)} is not a JSON Schema keyword.${advice}`;
  }
  const [phrase, holds] = expectations[shape];
  if (!holds(value)) return `"${keyword}" must be ${phrase}, not ${describeValue(value)}.`;
  if (shape === "types") return [value].flat().map(String).map(typeProblem).find(Boolean);
  if (shape === "pattern") return describePatternProblem(String(value));
  if (keyword !== "patternProperties" || !isObject(value)) return undefined;
  return Object.keys(value).map(describePatternProblem).find(Boolean);
}

function typeProblem(name: string): string | undefined {
  if (isJsonType(name)) return undefined;
  if (name === "file") return 'The type "file" stands alone, or beside "null". Put other types under "anyOf".';
  const meant = typeHabits.get(name.toLowerCase());
  const advice = meant ? ` Did you mean "${meant}"?` : didYouMean(name, jsonTypes);
  return `${quote(name)} is not a type.${advice || ` The types are ${jsonTypes.join(", ")}.`}`;
}

function describePatternProblem(pattern: string): string | undefined {
  const problem = patternProblem(pattern);
  return problem && `The pattern ${quote(pattern)} ${problem}.`;
}
