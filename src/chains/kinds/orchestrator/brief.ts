import { z } from "zod";
import type { RunFile } from "../../../../schemas/file.js";
import { asText, type JsonSchema, type Values } from "../../../../schemas/json.js";
import { type Briefing, briefingFields, type OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { adoptSchema } from "../../json-schema/user-schema.js";
import { checkAttachments } from "../../prompts/attachments.js";
import { Notebook } from "./notebook.js";
import type { Tools } from "./tools.js";

/** What the planner and the responder work from. */
export interface Brief {
  inputs: Values;
  question: string;
  files: RunFile[];
  /** The input `history`, where it is to be used. */
  history: string | undefined;
  notebook: Notebook;
}

export const stopReasons = [
  "done",
  "return_direct",
  "max_steps",
  "max_retries",
  "max_planner_execute_retries",
] as const;
export type StopReason = (typeof stopReasons)[number];

export interface Served {
  output: unknown;
  reason: StopReason;
}

/** Works on a brief until there is an answer. Its actions are left in the brief's notebook. */
export type Serve = (brief: Brief, context: Context) => Promise<Served>;

let optionalInputs: [string, JsonSchema][] | undefined;

/** Takes the orchestrator's own inputs, and gives the function that opens a run's notebook with them. */
export function checkBrief(
  spec: OrchestratorSpec,
  compiler: CompileContext,
): (inputs: Values, tools: Tools, context: Context) => Brief {
  optionalInputs ??= Object.entries(briefingFields).map(([name, field]) => {
    const { $schema, ...schema } = z.toJSONSchema(field, { io: "input", unrepresentable: "any" });
    return [name, adoptSchema(schema)];
  });
  compiler.take("input", []);
  for (const [name, schema] of optionalInputs) compiler.take(name, [], { schema, optional: true });

  const models = [spec.planning, spec.responding].map((role) => role?.model ?? spec.model);
  const attachments = checkAttachments(spec, models, compiler);

  return (inputs, tools, context) => {
    // They have been validated against these fields' own schemas.
    const { meta = [], previous_actions = [], history, use_history } = inputs as Briefing;
    const notebook = new Notebook(tools, spec.max_result_chars);
    for (const entry of meta) notebook.attach(entry);
    for (const action of previous_actions) notebook.recall(action);
    const files = attachments(inputs, context);
    return { inputs, question: asText(inputs.input), files, history: use_history ? history : undefined, notebook };
  };
}
