import type { AskSpec } from "../../../schemas/kinds/flow.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import { askPerson } from "../engine/approval.js";

/** A question to the user. The run waits, and goes on with the reply as this step's `output`. */
export function ask(spec: AskSpec, compiler: CompileContext): CompiledKind {
  const message = compiler.text(spec.message, "message");
  return {
    outputShape: shapeOf({ output: aString }),
    description: "Asks the user a question, and gives the reply",
    async run(inputs, context) {
      const {
        approved,
        outputs,
        files = [],
      } = await askPerson(context, {
        type: "ask",
        path: context.path,
        message: message.render(inputs, context),
        outputs: { output: aString },
      });
      if (!approved) throw new ChainyardError("rejected", "The question was declined.");
      context.execution.replies += 1;
      context.execution.messageFiles.push(...files);
      return resultOf({ output: outputs.output }, "output");
    },
  };
}
