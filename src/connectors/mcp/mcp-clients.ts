import type { Values } from "../../../schemas/json.js";
import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import type { McpConnection } from "./mcp-connection.js";
import type { McpTool } from "./mcp-results.js";

export type { McpTool };

export interface McpCall {
  /** A name under `mcp_servers` in the settings. */
  server: string;
  tool: string;
  arguments: Values;
}

/** Fails with `tool_failed` (`undelivered` only when the server cannot have begun the call), or the signal's reason. */
export interface McpClients {
  listTools(server: string, signal: AbortSignal): Promise<McpTool[]>;
  /** The tool's structured result, or else its text. */
  callTool(call: McpCall, signal: AbortSignal, traceparent?: string): Promise<unknown>;
  close(): Promise<void>;
}

/** The SDK is loaded, and a server reached or started, on first use. */
export function openMcpClients(settings: Pick<Settings, "mcp_servers" | "limits" | "proxies">): McpClients {
  const { mcp_servers, limits, proxies } = settings;
  const configured = new Map(Object.entries(mcp_servers));
  const connections = new Map<string, Promise<McpConnection>>();

  function connectionTo(name: string): Promise<McpConnection> {
    const server = configured.get(name);
    if (!server) {
      throw new ChainyardError("tool_failed", `No MCP server named "${name}" is available.`, { undelivered: true });
    }
    const connection =
      connections.get(name) ??
      import("./mcp-connection.js").then(({ McpConnection }) => new McpConnection(name, server, limits, proxies));
    connections.set(name, connection);
    return connection;
  }

  return {
    listTools: async (server, signal) => (await connectionTo(server)).listTools(signal),
    callTool: async (call, signal, traceparent) =>
      (await connectionTo(call.server)).callTool(call.tool, call.arguments, signal, traceparent),
    async close() {
      configured.clear();
      await Promise.allSettled([...connections.values()].map(async (connection) => (await connection).close()));
    },
  };
}
