import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { compareNumbers, isNumeric } from "../../../schemas/json-text.js";
import { allowsType, type JsonType, listedValues, typesOf } from "./json-types.js";
import { asSchema, constraintsOf, itemSchema, listAt, propertySchema } from "./keywords.js";
import { PairMemo, samePart } from "./same-schema.js";
import { validatorOf } from "./validator.js";

interface Comparison {
  fits: PairMemo;
  /** Unions multiply the pairs to compare; when none are left, the answer is the cautious one. */
  pairsLeft: number;
}

const keywordsOfType: [JsonType[], string[]][] = [
  [["string"], ["minLength", "maxLength", "pattern", "format"]],
  [
    ["integer", "number"],
    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ],
  [["array"], ["items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains"]],
  [["object"], ["properties", "additionalProperties", "required", "minProperties", "maxProperties"]],
];

/** Keywords whose meaning depends on each other, and which therefore only count as equal together. */
const families = [
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
  ["prefixItems", "items"],
  ["properties", "patternProperties", "additionalProperties"],
];

/** True only when every value of `narrow` fits `wide`. False may also mean that it could not be shown. */
export function fitsWithin(narrow: JsonSchema, wide: JsonSchema): boolean {
  return fits(narrow, wide, { fits: new PairMemo(), pairsLeft: 100_000 });
}

function fits(narrow: JsonSchema, wide: JsonSchema, comparison: Comparison): boolean {
  if (narrow === wide) return true;
  if (comparison.pairsLeft-- <= 0) return false;
  return comparison.fits.answer(narrow, wide, () => {
    if (isObject(narrow.not) && constraintsOf(narrow.not).length === 0) return true;
    if (constraintsOf(wide).every((keyword) => keeps(narrow, wide, keyword, comparison))) return true;
    const values = listedValues(narrow);
    if (values) {
      comparison.pairsLeft -= values.length;
      return comparison.pairsLeft > 0 && validatorOf({ items: wide })(values) === undefined;
    }
    const partFits = (part: unknown) => fits(asSchema(part), wide, comparison);
    if (Array.isArray(narrow.type) && narrow.type.length > 1) {
      if (narrow.type.every((type) => partFits({ ...narrow, type }))) return true;
    }
    const unions = [narrow.anyOf, narrow.oneOf].filter(Array.isArray);
    return unions.some((parts) => parts.every(partFits)) || listAt(narrow, "allOf").some(partFits);
  });
}

/** Whether every value of `narrow` meets one keyword of `wide`. */
function keeps(narrow: JsonSchema, wide: JsonSchema, keyword: string, comparison: Comparison): boolean {
  const types = typesOf(narrow);
  const concerned = keywordsOfType.find(([, keywords]) => keywords.includes(keyword))?.[0];
  if (types && concerned && !concerned.some((type) => types.includes(type))) return true;
  const family = families.find((keywords) => keywords.includes(keyword)) ?? [keyword];
  if (family.every((member) => samePart(narrow[member], wide[member]))) return true;

  const within = (inner: unknown, outer: unknown) => fits(asSchema(inner), asSchema(outer), comparison);
  const bound = (name: string) => compareBounds(narrow[name], wide[keyword]);
  switch (keyword) {
    case "type": {
      const allowed = typesOf(wide) ?? [];
      return types?.every((type) => allowsType(allowed, type)) ?? false;
    }
    case "minimum":
      return bound("minimum") >= 0 || bound("exclusiveMinimum") >= 0;
    case "maximum":
      return bound("maximum") <= 0 || bound("exclusiveMaximum") <= 0;
    case "exclusiveMinimum":
      return bound("minimum") > 0 || bound("exclusiveMinimum") >= 0;
    case "exclusiveMaximum":
      return bound("maximum") < 0 || bound("exclusiveMaximum") <= 0;
    case "minLength":
    case "minItems":
    case "minProperties":
      return wide[keyword] === 0 || bound(keyword) >= 0;
    case "maxLength":
    case "maxItems":
    case "maxProperties":
      return bound(keyword) <= 0;
    case "uniqueItems":
      return wide.uniqueItems === false;
    case "items":
      return within(itemSchema(narrow), wide.items);
    case "required": {
      const required = new Set(listAt(narrow, "required"));
      return listAt(wide, "required").every((name) => required.has(name));
    }
    case "properties":
      return Object.entries(asSchema(wide.properties)).every(([name, outer]) =>
        within(propertySchema(narrow, name), outer),
      );
    case "additionalProperties": {
      const named = asSchema(wide.properties);
      const others = Object.entries(asSchema(narrow.properties)).filter(([name]) => !Object.hasOwn(named, name));
      const patterned = Object.values(asSchema(narrow.patternProperties));
      const inner = [narrow.additionalProperties, ...patterned, ...others.map(([, schema]) => schema)];
      return inner.every((schema) => within(schema, wide.additionalProperties));
    }
    case "allOf":
      return listAt(wide, keyword).every((part) => within(narrow, part));
    case "anyOf":
      return listAt(wide, keyword).some((part) => within(narrow, part));
    default:
      return false;
  }
}

/** With a bound that is absent it is NaN, for which every comparison is false. */
function compareBounds(bound: unknown, wanted: unknown): number {
  return isNumeric(bound) && isNumeric(wanted) ? compareNumbers(bound, wanted) : Number.NaN;
}
