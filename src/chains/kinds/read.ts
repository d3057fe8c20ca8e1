import type { ReadSpec } from "../../../schemas/kinds/tools.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import { effect } from "../engine/effect.js";
import { filePartOf } from "../engine/files.js";
import { aFile } from "../json-schema/file-type.js";
import { requireFile } from "../prompts/attachments.js";
import { warnOfUnread } from "./fetch.js";

/** The text of the file `input`. It is an effect, so that a later reader does not change what a recorded run saw. */
export function read(_spec: ReadSpec, compiler: CompileContext): CompiledKind {
  compiler.take("input", [], { schema: aFile });
  compiler.findings.files.reads = true;
  return {
    outputShape: shapeOf({ output: aString }),
    description: "Gives the text of a file",
    async run(inputs, context) {
      const file = filePartOf(requireFile(inputs.input, 'The input "input"'));
      const { text, warnings } = await effect(context, {
        type: "read",
        request: file,
        perform: ({ signal }) => context.execution.files.readText(file, signal),
      });
      warnOfUnread(file.name ?? "The file", warnings, context);
      return resultOf({ output: text }, "output");
    },
  };
}
