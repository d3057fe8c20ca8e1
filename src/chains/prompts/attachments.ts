import type { RunFile } from "../../../schemas/file.js";
import type { JsonSchema, Values } from "../../../schemas/json.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompileContext, Schemas } from "../compiler/compile-context.js";
import type { Context } from "../engine/context.js";
import { areDisjoint, describeSchema } from "../json-schema/combine.js";
import { holdsFiles, isRunFile, mapFiles, someFiles } from "../json-schema/file-type.js";
import { describeValue } from "../json-schema/json-types.js";

/** The files that a step sends with its prompt. */
export type Attachments = (inputs: Values, context: Context) => RunFile[];

/** A step's `attachments`, after the files among `shown`: the inputs that it writes out for the model. */
export function checkAttachments(
  { attachments = [] }: { attachments?: string[] },
  models: (string | undefined)[],
  compiler: CompileContext,
  shown?: Schemas,
): Attachments {
  const fields = [...(shown ?? [])].filter(([, schema]) => holdsFiles(schema));
  const listed = attachments.map((source, index) => {
    const field = ["attachments", index];
    const { render, schema, requirements } = compiler.data(source, field, { detached: true });
    if (areDisjoint(schema, someFiles)) {
      const complaint = `gives ${describeSchema(schema)}, and must give a file or a list of files, as "{{scan}}" does for an input of the type file.`;
      compiler.error(field, "invalid_field", complaint);
    }
    // An input that is attached as it stands is a file, without being declared as one.
    const whole = /^\{\{\s*(\w+)\s*\}\}$/.exec(source)?.[1];
    const typed = Array.from(requirements, ([name, requirement]) =>
      name === whole ? ([name, { ...requirement, schema: someFiles }] as const) : ([name, requirement] as const),
    );
    compiler.require(new Map(typed));
    return { render, subject: `The attachment ${compiler.at(field)}` };
  });
  if (fields.length + listed.length === 0) return () => [];
  compiler.findings.files.takesFiles = true;
  for (const model of models) compiler.findings.files.attachedTo.add(model);
  return (inputs, context) => [
    ...fields.flatMap(([name, schema]) => filesOf(inputs[name], schema, `The input "${name}"`)),
    ...listed.flatMap(({ render, subject }) => filesOf(render(inputs, context), someFiles, subject)),
  ];
}

function filesOf(value: unknown, schema: JsonSchema, subject: string): RunFile[] {
  const files: RunFile[] = [];
  mapFiles(value, schema, "", (file) => files.push(requireFile(file, subject)));
  return files;
}

export function requireFile(value: unknown, subject: string): RunFile {
  if (isRunFile(value)) return value;
  throw new ChainyardError(
    "invalid_input",
    `${subject} must be a file that the run was given, and is ${describeValue(value)}. Declare the input that it comes from with the type file.`,
  );
}
