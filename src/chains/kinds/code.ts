import type { CodeSpec } from "../../../schemas/kinds/tools.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { pick } from "../compiler/declared.js";
import { anything, resultOf, shapeOf } from "../compiler/output-shape.js";
import { effect } from "../engine/effect.js";

const aProgram = { type: "string", description: "JavaScript, whose last expression is the result" };

/** JavaScript in the sandbox. It is journalled, because it may read the clock or draw a random number. */
export function code(spec: CodeSpec, compiler: CompileContext): CompiledKind {
  const visible = Object.keys({ ...spec.inputs, ...spec.with });
  if (spec.source === undefined) compiler.take("input", [], { schema: aProgram });
  else warnOfUnseenInput(spec.source, visible, compiler);

  return {
    outputShape: shapeOf({ output: anything }),
    description: spec.source === undefined ? "Runs JavaScript, with no network or files" : undefined,
    async run(inputs, context) {
      const request = { source: spec.source ?? String(inputs.input), inputs: pick(inputs, visible) };
      const { sandbox } = context.execution.resources;
      const output = await effect(context, {
        type: "code",
        request,
        perform: ({ signal }) => sandbox.runCode(request, signal),
      });
      return resultOf({ output }, "output");
    },
  };
}

/** Only a warning, since the words may stand in a comment or a string. */
function warnOfUnseenInput(source: string, visible: string[], compiler: CompileContext): void {
  const seen = new Set(visible);
  for (const [, name = ""] of source.matchAll(/(?<![\w$.])inputs\.([A-Za-z_]\w*)/g)) {
    if (seen.has(name) || name in Object.prototype) continue;
    const hint = didYouMean(name, visible) || ' Declare it in "inputs", or set it in "with".';
    compiler.warn("source", "missing_input", `reads "inputs.${name}", which the code is not given.${hint}`);
    return;
  }
}
