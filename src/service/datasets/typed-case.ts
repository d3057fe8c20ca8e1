import type { Case } from "../../../schemas/dataset.js";
import { isObject, type JsonSchema, type Values } from "../../../schemas/json.js";
import { parseJson } from "../../base/text/parse-json.js";
import type { Chain } from "../../chains/compiler/chain.js";
import { isFileSchema } from "../../chains/json-schema/file-type.js";
import { typesOf } from "../../chains/json-schema/json-types.js";
import { timeId } from "../store/time-ids.js";
import { plainNumber } from "./numbers.js";

const deepestCell = 64;
const uploadId = new RegExp(`^${timeId}$`);

/** Is shown each cell with its schema, before it is read. */
type Watcher = (cell: unknown, schema: JsonSchema | undefined) => void;

/** A case with its columns named, and its text read, as the chain's inputs, vars and outputs are. */
export function typedCase(
  given: Case,
  { requirements, outputShape }: Pick<Chain, "requirements" | "outputShape">,
  watch?: Watcher,
): Case {
  const { inputs, vars, expected } = given;
  const { outputs, main } = outputShape;
  if (!isObject(expected)) watch?.(expected, main);
  return {
    ...given,
    inputs: typedValues(withNamesOf(inputs, requirements), (name) => requirements.get(name)?.schema, watch),
    vars: vars && typedValues(vars, (name) => requirements.get(`vars.${name}`)?.schema, watch),
    expected: isObject(expected)
      ? typedValues(withNamesOf(expected, outputs), (name) => outputs.get(name)?.schema, watch)
      : typedCell(expected, main),
  };
}

export function typedValues(
  values: Values,
  schemaOf: (name: string) => JsonSchema | undefined,
  watch?: Watcher,
): Values {
  const typed = Object.entries(values).map(([name, cell]) => {
    watch?.(cell, schemaOf(name));
    return [name, typedCell(cell, schemaOf(name))];
  });
  return Object.fromEntries(typed);
}

/** A header such as "Customer Name" stands for `customer_name`, unless another column has that very name. */
export function withNamesOf(values: Values, known: ReadonlyMap<string, unknown>): Values {
  if (Object.keys(values).every((name) => known.has(name))) return values;
  const loosely = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");
  const lacking = new Map(
    [...known.keys()].filter((name) => !Object.hasOwn(values, name)).map((name) => [loosely(name), name]),
  );
  const renamed = Object.entries(values).map(([column, cell]) => {
    const name = known.has(column) ? column : (lacking.get(loosely(column)) ?? column);
    if (name !== column) lacking.delete(loosely(name));
    return [name, cell];
  });
  return Object.fromEntries(renamed);
}

/** Text stays text where the schema allows it, and where it is no other value: the schema's own check then says why. */
export function typedCell(cell: unknown, schema: JsonSchema = {}): unknown {
  const types = typesOf(schema);
  if (typeof cell !== "string" || !types || types.includes("string")) return cell;
  const text = cell.trim();
  if (isFileSchema(schema) && uploadId.test(text)) return { file_id: text };
  const isOnly = (wanted: string) => types.every((type) => type === wanted || type === "null");
  if (/^(true|yes)$/i.test(text) || (isOnly("boolean") && text === "1")) return true;
  if (/^(false|no)$/i.test(text) || (isOnly("boolean") && text === "0")) return false;
  try {
    return parseJson(plainNumber(text, isOnly("integer")), deepestCell);
  } catch {
    return cell;
  }
}
