import { isObject, type JsonSchema, type Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { mapChildren } from "../../../schemas/spec.js";
import { adoptSchema, checkSchema } from "../../chains/json-schema/user-schema.js";
import { wholeArguments } from "../../chains/kinds/orchestrator/tools.js";
import type { McpClients, McpTool } from "../../connectors/mcp/mcp-clients.js";

/**
 * An unchecked spec with each orchestrator's `mcp_servers` replaced by those servers' tools, as `mcp` chains. Nothing
 * of the list is left, so a stored spec that is sent again stays as it is. A list that names a server which is not
 * `offered` is left for the check to report, and no server in it is reached.
 */
export async function withMcpTools(
  spec: Values,
  offered: string[],
  mcp: Pick<McpClients, "listTools">,
): Promise<Values> {
  const serversOf = ({ type, tools = {}, mcp_servers: named }: Values) =>
    type === "orchestrator" && isObject(tools) && Array.isArray(named) && named.every((name) => offered.includes(name))
      ? [...new Set<string>(named)]
      : [];
  const servers = offered.length === 0 ? [] : [...new Set(chainsIn(spec).flatMap(serversOf))];
  if (servers.length === 0) return spec;

  // The client has a deadline of its own.
  const { signal } = new AbortController();
  const listed = new Map(
    await Promise.all(servers.map(async (name) => [name, await mcp.listTools(name, signal)] as const)),
  );

  function expand(chain: Values): Values {
    const copy = mapChildren(chain, "", expand);
    if (serversOf(chain).length === 0) return copy;
    const { mcp_servers, ...rest } = copy;
    const tools = new Map(Object.entries(copy.tools ?? {}));
    const written = chainsIn(copy).filter(({ type }) => type === "mcp");
    for (const server of serversOf(chain)) {
      for (const tool of listed.get(server)?.toSorted((a, b) => (a.name < b.name ? -1 : 1)) ?? []) {
        // A tool that the spec calls itself, with pinned inputs or after an approval, must not be offered bare as well.
        if (written.some((own) => own.server === server && own.tool === tool.name)) continue;
        let name = tool.name;
        while (tools.has(name) || name === "__proto__") name = `${server}_${name}`;
        tools.set(name, chainFor(server, tool));
      }
    }
    return { ...rest, tools: Object.fromEntries(tools) };
  }
  return expand(spec);
}

function chainsIn(spec: Values, found: Values[] = []): Values[] {
  found.push(spec);
  mapChildren(spec, "", (child) => chainsIn(child, found));
  return found;
}

function chainFor(server: string, { name, description, inputSchema, readOnly }: McpTool): Values {
  const adopted = adoptSchema(inputSchema);
  const schema = checkSchema(adopted, "").faults.length === 0 ? adopted : withoutDefaults(adopted);
  return {
    type: "mcp",
    server,
    tool: name,
    ...(description && { description }),
    inputs: { arguments: schema },
    arguments: wholeArguments,
    ...(readOnly && { idempotent: true }),
  };
}

/** Servers often give a string the default null, which the check would refuse. The server applies its defaults itself. */
function withoutDefaults(schema: JsonSchema): JsonSchema {
  const namedFields = new Set<unknown>();
  const text = toJson(schema, function (key, value: unknown) {
    if (namedFields.has(this)) return value;
    if (key === "properties") namedFields.add(value);
    return key === "default" ? undefined : value;
  });
  return fromJson(text);
}
