import { asText, type JsonSchema, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { CompileContext, Schemas } from "../compiler/compile-context.js";
import { hasDefault, mismatchFinder, project } from "../compiler/declared.js";
import { anything, aString, schemaOf } from "../compiler/output-shape.js";
import { describeSchema } from "../json-schema/combine.js";
import { holdsFiles, isRunFile, mapFiles } from "../json-schema/file-type.js";
import { parseSignature } from "./signature.js";

/** The fields that a model is given and asked for: a spec's `signature`, refined by its `inputs` and `outputs`. */
export interface Fields {
  inputs: Schemas | undefined;
  outputs: Schemas | undefined;
  /** A signature's last output. */
  last: string | undefined;
  /** The signature has a fault, so the fields are unknown. */
  unknown?: boolean;
}

export function checkFields(source: string | undefined, compiler: CompileContext): Fields {
  const { inputs, outputs } = compiler.declared;
  const signature = source === undefined ? undefined : parseSignature(source);
  if (typeof signature === "string") compiler.error("signature", "invalid_field", signature);
  if (typeof signature !== "object") return { inputs, outputs, last: undefined, unknown: signature !== undefined };
  for (const { name, schema } of signature.inputs) compiler.take(name, "signature", { schema });
  // An input with no type here is a file if it was declared as one further out.
  const inherited = (name: string) => [compiler.scope.typeOf(name)].find(holdsFiles);
  return {
    inputs: new Map(
      signature.inputs.map(({ name, schema = inherited(name) }) => [name, { ...schema, ...inputs?.get(name) }]),
    ),
    outputs: new Map([
      ...signature.outputs.map(
        ({ name, schema }) => [name, outputs?.has(name) ? anything : (schema ?? aString)] as const,
      ),
      ...Array.from(outputs ?? [], ([name, schema]) => {
        const typed = signature.outputs.find((field) => field.name === name)?.schema;
        return [name, { ...typed, ...schema }] as const;
      }),
    ]),
    last: signature.outputs.at(-1)?.name,
  };
}

/** Values as a prompt shows them: a name and a value each, or just the value of a lone `input`. */
export function writeFields(values: Values, schemas?: Schemas): string {
  const names = schemas ? [...schemas.keys()].filter((name) => Object.hasOwn(values, name)) : Object.keys(values);
  const label = fileLabeller();
  const lines = names.map((name) => {
    const schema = schemas?.get(name);
    const about = schema?.description;
    const text = asText(schema && holdsFiles(schema) ? mapFiles(values[name], schema, "", label) : values[name]);
    if (name === "input" && names.length === 1 && !about) return text;
    return `${name}${about ? ` (${about})` : ""}: ${text}`;
  });
  return lines.join("\n");
}

/** Names each file by its place among those that are attached, since a model is not told an image's name. */
function fileLabeller(): (file: unknown) => string {
  const digests: string[] = [];
  return (file) => {
    if (!isRunFile(file)) return "a file that is not shown";
    const number = digests.indexOf(file.sha256) + 1 || digests.push(file.sha256);
    return `attached file ${number}${file.name ? ` (${file.name})` : ""}`;
  };
}

/** An object for a model to fill in. */
export interface Form {
  schema: JsonSchema;
  /** Says what to answer with, since not every provider holds a model to the schema. */
  instructions: string;
  /** The answer's own fields with their defaults, or why it does not fit. */
  read(answer: Values): Values | string;
}

export function formOf(fields: Schemas): Form {
  const outputs = new Map(Array.from(fields, ([name, schema]) => [name, { schema, always: !hasDefault(schema) }]));
  const findMismatches = mismatchFinder(fields, "invalid_model_output");
  const lines = Array.from(fields, ([name, schema]) => `- ${toJson(name)}: ${describeField(schema)}`);
  return {
    schema: { ...schemaOf({ outputs }), additionalProperties: false },
    instructions: ["Answer with one JSON object and nothing else. Its fields:", ...lines].join("\n"),
    read(answer) {
      const values = project(answer, fields);
      const missing = [...fields.keys()].filter((name) => !Object.hasOwn(values, name));
      const reasons = [
        ...missing.map((name) => `"${name}" is missing.`),
        ...findMismatches(values).map(({ message }) => message),
      ];
      return reasons.length > 0 ? reasons.join(" ") : values;
    },
  };
}

function describeField({ description, ...schema }: JsonSchema): string {
  const isPlain = Object.keys(schema).every((keyword) => keyword === "type");
  const shape = isPlain ? describeSchema(schema) : `a value that fits the JSON Schema ${toJson(schema)}`;
  return description ? `${shape}. ${description}` : shape;
}

/** Joins the parts of a prompt that are there, with an empty line between them. */
export function paragraphs(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
