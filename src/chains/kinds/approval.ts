import type { ApprovalSpec } from "../../../schemas/kinds/flow.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { hasDefault, project } from "../compiler/declared.js";
import { type AvailableValue, anything, resultOf } from "../compiler/output-shape.js";
import { askPerson } from "../engine/approval.js";

/** Waits for a person, who may fill in or correct its `outputs`. */
export function approval(spec: ApprovalSpec, compiler: CompileContext): CompiledKind {
  const message = compiler.text(spec.message, "message");
  const fields = [...(compiler.declared.outputs ?? [])];
  if (compiler.declared.outputs?.has("approved"))
    compiler.error(["outputs", "approved"], "reserved_name", "is the decision's own name.");
  compiler.take("input", [], { optional: true });
  for (const [name] of fields) compiler.take(name, ["outputs", name], { optional: true });

  // After a rejection that does not end the run, only what was prefilled is there.
  const isSure = (schema = anything) => spec.on_reject === "fail" || hasDefault(schema);
  const outputs = new Map<string, AvailableValue>([
    ["approved", { schema: { type: "boolean" }, always: true }],
    ["output", { schema: anything, always: true }],
    ...fields.map(([name, schema]): [string, AvailableValue] => [
      name,
      { schema, always: name === "output" || isSure(schema) },
    ]),
  ]);
  if (compiler.declared.outputs?.has("output") && spec.on_reject === "continue")
    outputs.set("output", { schema: anything, always: true });

  return {
    outputShape: { outputs, main: outputs.get("output")?.schema ?? anything, mainName: "output" },
    ownsOutputs: true,
    async run(inputs, context) {
      const prefilled = fields.map(([name, schema]) => {
        const source = name === "output" && !Object.hasOwn(inputs, name) ? "input" : name;
        return [name, Object.hasOwn(inputs, source) ? { ...schema, default: inputs[source] } : schema];
      });
      const question = {
        path: context.path,
        message: message.render(inputs, context),
        outputs: Object.fromEntries(prefilled),
      };
      const { approved, outputs: filled, by } = await askPerson(context, question);
      if (!approved && spec.on_reject === "fail") {
        throw new ChainyardError(
          "rejected",
          `The approval was rejected${by === undefined ? "" : ` with the key "${by}"`}.`,
        );
      }
      return resultOf({ approved, output: inputs.input ?? null, ...project(filled, new Map(fields)) }, "output");
    },
  };
}
