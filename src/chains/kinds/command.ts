import { asText } from "../../../schemas/json.js";
import type { CommandSpec } from "../../../schemas/kinds/tools.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import { effect } from "../engine/effect.js";
import { checkConfigured } from "./calls/configured.js";

/** A program that the operator configured. An exit code other than 0 is a result, not a failure. */
export function command(spec: CommandSpec, compiler: CompileContext): CompiledKind {
  checkConfigured("command", spec.command, compiler);
  const args = spec.args.map((argument, index) => compiler.data(argument, ["args", index]));
  const stdin = compiler.text(spec.stdin, "stdin");
  const unsafe = !spec.idempotent && !spec.read_only;

  return {
    outputShape: shapeOf({ output: aString, stderr: aString, exit_code: { type: "integer" } }),
    unsafe,
    async run(inputs, context) {
      const request = {
        command: spec.command,
        args: args.map(({ render }) => asText(render(inputs, context))),
        stdin: stdin.render(inputs, context),
      };
      const { stdout, stderr, exit_code } = await effect(context, {
        type: "command",
        request,
        unsafe,
        writes: () => !spec.read_only,
        perform: ({ signal }) => context.execution.resources.sandbox.runCommand(request, signal),
      });
      return resultOf({ output: stdout, stderr, exit_code }, "output");
    },
  };
}
