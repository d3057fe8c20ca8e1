import type { FailSpec } from "../../../schemas/kinds/flow.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { neverShape } from "../compiler/output-shape.js";

/** Ends its path with the error `chain_failed`. */
export function fail(spec: FailSpec, compiler: CompileContext): CompiledKind {
  const message = compiler.text(spec.message, "message");
  return {
    outputShape: neverShape,
    async run(inputs, context) {
      throw new ChainyardError("chain_failed", message.render(inputs, context));
    },
  };
}
