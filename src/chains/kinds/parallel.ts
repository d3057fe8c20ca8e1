import type { ParallelSpec } from "../../../schemas/kinds/flow.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { availableValues, neverShape, resultOf, withMain } from "../compiler/output-shape.js";
import { concurrently } from "../engine/concurrently.js";
import { enter } from "../engine/context.js";

/** Branches at the same time. Each one's main output is given under its name. */
export function parallel(spec: ParallelSpec, compiler: CompileContext): CompiledKind {
  const branches = Object.entries(spec.branches).map(([name, child]) => ({
    name,
    chain: compiler.child(child, ["branches", name]),
  }));
  for (const { name, chain } of branches) {
    compiler.require(chain.requirements);
    compiler.keepsMainOf(chain, ["branches", name]);
  }
  const outputShape = withMain(availableValues(branches.map(({ name, chain }) => [name, chain.outputShape.main])));
  return {
    outputShape: branches.some(({ chain }) => chain.outputShape.never) ? neverShape : outputShape,
    maxModelCalls: branches.reduce((calls, { chain }) => calls + chain.maxModelCalls, 0),
    fansOut: true,
    async run(inputs, context) {
      const outputs = await concurrently(context, branches, async ({ name, chain }, index, inner) => {
        const streamsAnswer = context.streamsAnswer && name === outputShape.mainName;
        return [name, (await chain.run(inputs, enter(inner, name, index, { streamsAnswer }))).main] as const;
      });
      return resultOf(Object.fromEntries(outputs), outputShape.mainName);
    },
  };
}
