import { suspendable } from "../../base/bounded/suspension.js";
import { didYouMean } from "../../base/text/suggest.js";
import { areDisjoint, describeSchema } from "../json-schema/combine.js";
import type { CompiledKind } from "./chain.js";
import type { CompileContext, Schemas } from "./compile-context.js";
import { guardOf, hasDefault, project } from "./declared.js";
import { type AvailableValue, type OutputShape, resultOf, withMain } from "./output-shape.js";

/** The way out of a chain that declares `outputs`: it gives those and no others, validated. */
export function withDeclaredOutputs(kind: CompiledKind, declared: Schemas, compiler: CompileContext): CompiledKind {
  if (kind.outputShape.never) return kind;
  const outputs = new Map<string, AvailableValue>();
  for (const [name, schema] of declared) {
    const provided = kind.outputShape.outputs.get(name);
    outputs.set(name, { schema, always: hasDefault(schema) || (provided?.always ?? true) });
    if (provided && areDisjoint(provided.schema, schema)) {
      const complaint = `is declared as ${describeSchema(schema)}, but is ${describeSchema(provided.schema)}.`;
      compiler.warn(["outputs", name], "invalid_output", complaint);
    } else if (!provided && !hasDefault(schema) && !kind.outputShape.unknown) {
      const names = [...kind.outputShape.outputs.keys()];
      const hint = didYouMean(name, names) || ` It gives ${names.slice(0, 20).join(", ") || "nothing"}.`;
      compiler.error(["outputs", name], "invalid_output", `is declared, but the chain never gives it.${hint}`);
    }
  }

  const kept = (name: string | undefined) => (name !== undefined && declared.has(name) ? name : undefined);
  const outputShape: OutputShape = kind.passesMain
    ? { outputs, main: kind.outputShape.main, mainName: kept(kind.outputShape.mainName) }
    : withMain({ outputs });
  const keepsMain =
    kind.passesMain || (outputShape.mainName !== undefined && outputShape.mainName === kind.outputShape.mainName);
  const guard = guardOf(declared, "output");
  return {
    ...kind,
    outputShape,
    async run(inputs, context) {
      const result = await kind.run(inputs, keepsMain ? context : { ...context, streamsAnswer: false });
      const given = project(result.outputs, declared);
      await suspendable(() => guard(given), context.signal);
      if (kind.passesMain) return { outputs: given, main: result.main, mainName: kept(result.mainName) };
      return resultOf(given, outputShape.mainName);
    },
  };
}
