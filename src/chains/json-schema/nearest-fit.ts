import { isObject, type JsonSchema, type Values } from "../../../schemas/json.js";
import { fromJson, mostDigits } from "../../../schemas/json-text.js";
import { digestOfValue } from "../../base/digest.js";
import { allowsType, jsonTypeOf, listedValues, typesOf } from "./json-types.js";
import { asSchema, listAt, propertySchema } from "./keywords.js";
import { validatorOf } from "./validator.js";

/** As JSON writes one, so "007" and "1,000" are none. */
const aNumber = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,2})?$/;

/** Unions multiply the work, so only so many values are looked at. The rest stay as they are. */
const mostVisits = 50_000;

/**
 * A model's value with its slips mended, where each has one plain meaning under the schema: a number or a boolean in
 * quotes, a label in another case, and `null` for a field that may be left out. What fits is never changed, and the
 * result must still be validated.
 */
export function nearestFit(values: Values, schema: JsonSchema): Values {
  let visits = 0;
  const fits = (value: unknown, wanted: JsonSchema) => validatorOf(wanted)(value) === undefined;

  function fit(value: unknown, wanted: JsonSchema): unknown {
    if (++visits > mostVisits || Object.keys(wanted).length === 0) return value;
    const fitted = wanted.allOf || wanted.anyOf || wanted.oneOf ? fitMembers(value, wanted) : value;
    if (typeof fitted === "string") return fitText(fitted, wanted);
    if (isObject(fitted)) return fitObject(fitted, wanted);
    if (!Array.isArray(fitted)) return fitted;
    return fitted.map((item, index) => fit(item, asSchema(listAt(wanted, "prefixItems")[index] ?? wanted.items)));
  }

  function fitMembers(value: unknown, wanted: JsonSchema): unknown {
    const fitted = listAt(wanted, "allOf").reduce((sofar, part) => fit(sofar, asSchema(part)), value);
    const members = [...listAt(wanted, "anyOf"), ...listAt(wanted, "oneOf")].map(asSchema);
    if (members.length === 0 || members.some((member) => fits(fitted, member))) return fitted;
    const readings = members.flatMap((member) => [fit(fitted, member)].filter((reading) => fits(reading, member)));
    return new Set(readings.map(digestOfValue)).size === 1 ? readings[0] : fitted;
  }

  function fitObject(object: Values, wanted: JsonSchema): Values {
    const fitted = { ...object };
    for (const name of Object.keys(object)) {
      const field = propertySchema(wanted, name);
      if (object[name] !== null || fits(null, field)) fitted[name] = fit(object[name], field);
      else if ("default" in field) fitted[name] = field.default;
      else if (!listAt(wanted, "required").includes(name)) delete fitted[name];
    }
    return fitted;
  }

  return fitObject(values, schema);
}

function fitText(text: string, wanted: JsonSchema): unknown {
  const labels = listedValues(wanted);
  if (labels ? labels.includes(text) : wanted.type === "string") return text;
  const types = typesOf(wanted);
  const plain = text.trim().toLowerCase();
  const alike = labels?.filter((label) => typeof label === "string" && label.toLowerCase() === plain) ?? [];
  if (alike.length === 1) return alike[0];
  if (!types || (types.includes("string") && !labels)) return text;
  const isLiteral = plain === "true" || plain === "false" || (plain.length <= mostDigits && aNumber.test(plain));
  const value = isLiteral ? fromJson(plain) : text;
  const overflows = typeof value === "number" && !Number.isFinite(value);
  return !overflows && allowsType(types, jsonTypeOf(value)) ? value : text;
}
