import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { jsonSize } from "../../base/bounded/json-size.js";
import type { Fault } from "../../base/errors.js";
import { type Inlined, inlineSchema } from "./inline-schema.js";
import { asSchema } from "./keywords.js";
import { validatorOf } from "./validator.js";

export { validatorOf } from "./validator.js";

const bounds = { characters: 256 * 1024, depth: 128 };
const mostFaults = 20;
const tooLarge = `The schema is over ${bounds.characters / 1024} KiB or ${bounds.depth} levels once its "$ref"s are written out.`;

const isTooLarge = (schema: unknown) => jsonSize(schema, bounds) > bounds.characters;

/** Holds a user's schema to the subset and inlines its `$ref`s. With any fault, the schema is `{}`. */
export function checkSchema(schema: unknown, pointer: string): { schema: JsonSchema; faults: Fault[] } {
  const inlined = inlineSchema(schema, pointer, { takesFiles: true });
  let { problems } = inlined;
  if (problems.length === 0) {
    problems = isTooLarge(inlined.schema) ? [{ path: pointer, message: tooLarge }] : unfitDefaults(inlined);
  }
  const faults = problems.slice(0, mostFaults).map(({ path, message }) => ({ path, code: "invalid_schema", message }));
  return { schema: faults.length > 0 ? {} : inlined.schema, faults };
}

/** Takes a third party's schema, loosened wherever it leaves the subset: what fitted it still fits. */
export function adoptSchema(schema: unknown): JsonSchema {
  const inlined = inlineSchema(schema, "").schema;
  if (!isTooLarge(inlined)) return inlined;
  const { type, required, properties } = inlined;
  const outlines = Object.entries(asSchema(properties)).map(([name, property]) => [name, outline(property)]);
  const outlined = {
    ...outline(inlined),
    ...(isObject(properties) && { properties: Object.fromEntries(outlines) }),
    ...(Array.isArray(required) && { required }),
  };
  if (!isTooLarge(outlined)) return outlined;
  return type === undefined ? {} : { type };
}

function outline(schema: unknown): JsonSchema {
  return Object.fromEntries(
    Object.entries(asSchema(schema)).filter(([key]) => key === "type" || key === "description"),
  );
}

/** All defaults are checked as one value, so that together they get one bound on work. */
function unfitDefaults({ defaulted }: Inlined): Inlined["problems"] {
  if (defaulted.length === 0) return [];
  const validate = validatorOf({ prefixItems: defaulted.map(({ schema }) => schema) });
  const found = validate(defaulted.map(({ schema }) => schema.default));
  if (!found) return [];
  const [, index = "0", inner = ""] = /^\/(\d+)(.*)$/s.exec(found.path) ?? [];
  const path = `${defaulted[Number(index)]?.path}${inner}`;
  return [
    {
      path,
      message: `The default does not fit its own schema: it ${found.message}${found.message.endsWith("?") ? "" : "."}`,
    },
  ];
}
