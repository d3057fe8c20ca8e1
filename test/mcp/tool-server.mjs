import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });

/** A real MCP server. Run as a program with the argument `stdio`, it serves there. */
export function createToolServer({ secret, crash }) {
  const server = new McpServer({ name: "tools", version: "1.0.0" });
  const add = {
    description: "Adds two numbers",
    inputSchema: z.object({ a: z.number(), b: z.number() }),
    annotations: { readOnlyHint: true },
  };
  server.registerTool("add", add, ({ a, b }) => ({ ...say(String(a + b)), structuredContent: { sum: a + b } }));
  server.registerTool("whoami", {}, () => say(`You sent ${secret}`));
  server.registerTool("refuse", {}, () => ({ ...say(`${secret} may not`), isError: true }));
  server.registerTool("flood", {}, () => say("x".repeat(500_000)));
  server.registerTool("hang", {}, () => new Promise(() => {}));
  server.registerTool("crash", {}, () => new Promise(crash));
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(() => createToolServer({ secret: process.env.TOKEN, crash: () => process.exit(1) }));
}
