import { z } from "zod";
import { valuesSchema } from "../../schemas/json.js";
import { type ChainyardError, errorCatalogue } from "../../src/base/errors.js";
import type { Server } from "../platform/server.js";
import type { ToolServices } from "./tool-server.js";

const messageSchema = z
  .object({
    jsonrpc: z.string(),
    id: z.unknown().optional(),
    method: z.string().optional(),
    params: valuesSchema.optional(),
    result: valuesSchema.optional(),
    error: valuesSchema.optional(),
  })
  .meta({ id: "McpMessage", description: "A JSON-RPC 2.0 message of the Model Context Protocol" });

function rpcError({ code, message }: Pick<ChainyardError, "code" | "message">) {
  const [parseError, serverError] = [-32700, -32000];
  const number = errorCatalogue[code].status === 400 ? parseError : serverError;
  return { jsonrpc: "2.0", id: null, error: { code: number, message, data: { code } } };
}

/** Each stored chain as an MCP tool, over Streamable HTTP. No session is kept, so any replica serves any request. */
export function mcpRoutes(server: Server, services: ToolServices): void {
  const config = { access: "run", subject: "order", bodyFormat: "json", renderError: rpcError } as const;
  const media = { "application/json": messageSchema };

  server.post(
    "/mcp",
    {
      schema: {
        operationId: "mcp",
        summary: "List and call the chains as MCP tools",
        description: "Streamable HTTP, for an MCP client.",
        tags: ["mcp"],
        requestMedia: media,
        responseMedia: { ...media, "text/event-stream": messageSchema },
      },
      config,
    },
    async (request, reply) => (await import("./serve-exchange.js")).serveExchange(services, request, reply),
  );

  // To a client, 405 means that the server has no stream of its own to listen to, and no session to end.
  server.route({
    method: ["GET", "DELETE"],
    url: "/mcp",
    config,
    handler: async (_request, reply) =>
      reply
        .code(405)
        .header("allow", "POST")
        .send(rpcError({ code: "not_found", message: "This is an MCP endpoint, which takes only POST." })),
  });
}
