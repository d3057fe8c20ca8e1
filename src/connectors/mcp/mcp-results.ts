import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { JsonSchema } from "../../../schemas/json.js";

export interface McpTool {
  name: string;
  description?: string;
  /** As the server wrote it, so it may hold `$ref`s and keywords outside the supported subset. */
  inputSchema: JsonSchema;
  /** The server's own claims. */
  readOnly: boolean;
  idempotent: boolean;
}

export function toMcpTool({ name, title, description = title, inputSchema, annotations }: Tool): McpTool {
  const readOnly = annotations?.readOnlyHint === true;
  return { name, description, inputSchema, readOnly, idempotent: readOnly || annotations?.idempotentHint === true };
}

/** A result's content as text. What is not text is named, since its base64 would only fill a prompt. */
export function textOf({ content }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[${part.name}: ${part.uri}]`;
    if (part.type === "resource") return "text" in part.resource ? part.resource.text : `[file: ${part.resource.uri}]`;
    return `[${part.type}: ${part.mimeType}]`;
  });
  return parts.join("\n");
}
