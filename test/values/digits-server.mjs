import { createInterface } from "node:readline";

/** An MCP server that copies a call's arguments into its result as text, as one in a language with long integers would. */
export function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return undefined;
  const serverInfo = { name: "digits", version: "1" };
  const result = {
    initialize: JSON.stringify({ protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo }),
    "tools/call": `{"content":[],"structuredContent":${/"arguments":(\{[^}]*\})/.exec(line)?.[1]}}`,
  }[method];
  const outcome = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Method not found"}';
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`;
}

if (process.argv[2] === "stdio") {
  for await (const line of createInterface(process.stdin)) if (answer(line)) console.log(answer(line));
}
