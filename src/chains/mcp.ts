import type { Values } from "../../schemas/json.js";
import type { McpSpec } from "../../schemas/kinds/tools.js";
import type { Body } from "../checker/chain.js";
import { pick } from "../checker/declared.js";
import { anything, gives, resultOf } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { effect } from "../engine/effect.js";
import { checkConfigured } from "./calls/configured.js";
import { renderFields } from "./calls/render-fields.js";

/** One tool of a configured MCP server. */
export function mcp(spec: McpSpec, site: Site): Body {
  const { server, tool } = spec;
  checkConfigured("server", server, site);
  const names = Object.keys({ ...spec.inputs, ...spec.with });
  const argumentsOf =
    spec.arguments === undefined
      ? (inputs: Values) => pick(inputs, names)
      : renderFields(spec.arguments, "arguments", site);
  const unsafe = !spec.idempotent;

  return {
    gives: gives({ output: anything }),
    unsafe,
    async run(inputs, context) {
      const request = { server, tool, arguments: argumentsOf(inputs, context) };
      const output = await effect(context, {
        type: "mcp",
        request,
        unsafe,
        perform: ({ signal, traceparent }) => context.execution.resources.mcp.callTool(request, signal, traceparent),
      });
      return resultOf({ output }, "output");
    },
  };
}
