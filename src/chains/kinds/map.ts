import { isObject, type JsonSchema } from "../../../schemas/json.js";
import type { MapSpec } from "../../../schemas/kinds/flow.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { anything, availableValues, resultOf, shapeOf, small } from "../compiler/output-shape.js";
import { supply } from "../compiler/required-inputs.js";
import { concurrently } from "../engine/concurrently.js";
import { enter } from "../engine/context.js";
import { areDisjoint, describeSchema } from "../json-schema/combine.js";

/** One chain for each item of a list, which it gets as `input`. */
export function map(spec: MapSpec, compiler: CompileContext): CompiledKind {
  const over = compiler.data(spec.over, "over");
  if (areDisjoint(over.schema, { type: "array" })) {
    compiler.error(
      "over",
      "invalid_field",
      `must give a list, such as "{{items}}", but gives ${describeSchema(over.schema)}.`,
    );
  }
  const item = availableValues([["input", itemSchemaOf(over.schema)]]);
  const chain = compiler.child(spec.chain, "chain", item, { underMap: true });
  compiler.require(supply(chain.requirements, item));
  compiler.keepsMainOf(chain, "chain");
  const mostItems = Array.isArray(spec.over) ? spec.over.length : spec.max_items;
  if (mostItems > spec.max_items)
    compiler.error("over", "invalid_field", `has more items than max_items (${spec.max_items}).`);

  return {
    outputShape: shapeOf({ output: small({ type: "array", items: chain.outputShape.main }) }),
    maxModelCalls: mostItems * chain.maxModelCalls,
    fansOut: true,
    async run(inputs, context) {
      const items = over.render(inputs, context);
      if (!Array.isArray(items)) throw new ChainyardError("invalid_input", "The map's `over` did not give a list.");
      if (items.length > spec.max_items) {
        throw new ChainyardError(
          "invalid_input",
          `The map has ${items.length} items, more than its max_items (${spec.max_items}).`,
        );
      }
      const output = await concurrently(
        context,
        items,
        async (input, index, inner) => (await chain.run({ ...inputs, input }, enter(inner, index, index))).main,
        spec.concurrency ?? context.execution.resources.limits.run_concurrency,
      );
      return resultOf({ output }, "output");
    },
  };
}

function itemSchemaOf(list: JsonSchema): JsonSchema {
  return isObject(list.items) && list.prefixItems === undefined ? list.items : anything;
}
