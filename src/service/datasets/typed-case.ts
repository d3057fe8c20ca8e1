import type { Case } from "../../../schemas/dataset.js";
import { isObject, type JsonSchema, type Values } from "../../../schemas/json.js";
import { parseJson } from "../../base/text/parse-json.js";
import type { Chain } from "../../chains/compiler/chain.js";
import { typesOf } from "../../chains/json-schema/json-types.js";

const deepestCell = 64;

/** A case with its text read as the types that the chain gives its inputs, vars and outputs. */
export function typedCase(
  given: Case,
  { requirements, outputShape }: Pick<Chain, "requirements" | "outputShape">,
): Case {
  const { inputs, vars, expected } = given;
  const { outputs, main } = outputShape;
  return {
    ...given,
    inputs: typedValues(inputs, (name) => requirements.get(name)?.schema),
    vars: vars && typedValues(vars, (name) => requirements.get(`vars.${name}`)?.schema),
    expected: isObject(expected)
      ? typedValues(expected, (name) => outputs.get(name)?.schema)
      : typedCell(expected, main),
  };
}

export function typedValues(values: Values, schemaOf: (name: string) => JsonSchema | undefined): Values {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, typedCell(value, schemaOf(name))]));
}

/** Text stays text where the schema allows it, and where it is no other value: the schema's own check then says why. */
export function typedCell(cell: unknown, schema: JsonSchema = {}): unknown {
  if (typeof cell !== "string" || (typesOf(schema)?.includes("string") ?? true)) return cell;
  const text = cell.trim();
  const isBoolean = typesOf(schema)?.every((type) => type === "boolean" || type === "null");
  if (/^(true|yes)$/i.test(text) || (isBoolean && text === "1")) return true;
  if (/^(false|no)$/i.test(text) || (isBoolean && text === "0")) return false;
  try {
    return parseJson(plainNumber(text), deepestCell);
  } catch {
    return cell;
  }
}

/** A number as spreadsheets write it. `1,234` is left as it is, since it has two meanings. */
function plainNumber(cell: string): string {
  if (!/^[+\u2212-]?[\d.,'\u2019\s]+$/.test(cell)) return cell;
  const text = cell.replace(/^\+|['\u2019\s](?=\d{3}(?!\d))/g, "").replace("\u2212", "-");
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text)) return cell;
  if (/^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(text) && !/^-?0/.test(text)) return text.replaceAll(",", "");
  const ungrouped = /^-?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(text) ? text.replaceAll(".", "") : text;
  return ungrouped
    .replace(",", ".")
    .replace(/^(-?)0*(?=\d)/, "$1")
    .replace(/^(-?)\./, "$10.");
}
