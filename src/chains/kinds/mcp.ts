import type { Values } from "../../../schemas/json.js";
import type { McpSpec } from "../../../schemas/kinds/tools.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { pick } from "../compiler/declared.js";
import { anything, resultOf, shapeOf } from "../compiler/output-shape.js";
import { effect } from "../engine/effect.js";
import { checkConfigured } from "./calls/configured.js";
import { renderFields } from "./calls/render-fields.js";

/** One tool of a configured MCP server. */
export function mcp(spec: McpSpec, compiler: CompileContext): CompiledKind {
  const { server, tool } = spec;
  checkConfigured("server", server, compiler);
  const names = Object.keys({ ...spec.inputs, ...spec.with });
  const argumentsOf =
    spec.arguments === undefined
      ? (inputs: Values) => pick(inputs, names)
      : renderFields(spec.arguments, "arguments", compiler);
  const unsafe = !spec.idempotent && !spec.read_only;

  return {
    outputShape: shapeOf({ output: anything }),
    unsafe,
    async run(inputs, context) {
      const request = { server, tool, arguments: argumentsOf(inputs, context) };
      const { mcp } = context.execution.resources;
      const isListedAsReadOnly = async () =>
        (await mcp.listTools(server, context.signal)).some(({ name, readOnly }) => name === tool && readOnly);
      const output = await effect(context, {
        type: "mcp",
        request,
        unsafe,
        writes: async () => !spec.read_only && !(await isListedAsReadOnly()),
        perform: ({ signal, traceparent }) => mcp.callTool(request, signal, traceparent),
      });
      return resultOf({ output }, "output");
    },
  };
}
