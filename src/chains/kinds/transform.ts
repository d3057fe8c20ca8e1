import type { Values } from "../../../schemas/json.js";
import type { TransformSpec } from "../../../schemas/kinds/flow.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { availableValues, resultOf, withMain } from "../compiler/output-shape.js";

/** Data, with no model. */
export function transform(spec: TransformSpec, compiler: CompileContext): CompiledKind {
  const fields = Object.entries(spec.output).map(([name, value]) => ({
    name,
    ...compiler.data(value, ["output", name]),
  }));
  const outputShape = withMain(availableValues(fields.map(({ name, schema }) => [name, schema])));
  return {
    outputShape,
    async run(inputs, context) {
      const outputs: Values = {};
      for (const { name, render } of fields) outputs[name] = render(inputs, context);
      return resultOf(outputs, outputShape.mainName);
    },
  };
}
