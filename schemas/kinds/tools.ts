import { z } from "zod";
import { valuesSchema } from "../json.js";
import { idempotentField, kindSchema } from "./fields.js";

export const methodSchema = z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]);
export const credentialField = z.string().optional().describe("A configured credential's name");

const readOnlyField = z
  .boolean()
  .optional()
  .describe("Says that the call changes nothing, so that it may be made again, and an evaluation makes it");

/** When an HTTP call may be sent again. */
export const callFields = {
  idempotent: idempotentField,
  retry_status: z
    .array(z.int().min(400).max(599))
    .optional()
    .describe("Statuses that say that nothing was done, so that a retry sends the call again, after `Retry-After`"),
  idempotency_header: z
    .string()
    .optional()
    .describe("The header for a key that is the same at every try of one call, which may then be sent again"),
};

export const httpSchema = kindSchema("http", "One HTTP request", {
  url: z.string().describe("A template whose origin is literal, or the credential's; placeholders are percent-encoded"),
  method: methodSchema.default("GET").describe("Any but GET and HEAD is an unsafe call"),
  query: valuesSchema
    .optional()
    .describe("Query parameters, with templates. A list repeats its name, and a `null` is left out"),
  headers: valuesSchema.optional().describe("Headers, with templates. A `null` is left out"),
  body: z
    .unknown()
    .optional()
    .describe(
      "The body, with templates; anything but a string is sent as JSON, or as a form if its Content-Type says so",
    ),
  credential: credentialField,
  accept_status: z
    .array(z.int().min(100).max(599))
    .default([])
    .describe("Statuses that are no failure. With a redirect's among them, none is followed"),
  response_headers: z
    .array(z.string().min(1))
    .optional()
    .describe("The response's headers to give as `headers`, in lower case"),
  ...callFields,
  read_only: readOnlyField,
});

export const fetchSchema = kindSchema("fetch", "The readable text of a public page or file", {
  url: z.string().default("{{input}}").describe("Its address, a template"),
});

export const readSchema = kindSchema("read", "The text of the file `input`", {});

export const codeSchema = kindSchema("code", "JavaScript in a sandbox", {
  source: z.string().optional().describe("The program, never a template. Left out, the input `input` is the program"),
});

export const commandChainSchema = kindSchema("command", "A program that the operator configured", {
  command: z.string().describe("A configured command's name"),
  args: z.array(z.unknown()).default([]).describe("Further arguments, with templates"),
  stdin: z
    .string()
    .default("{{input}}")
    .describe('Its standard input, a template. Use `""` for a program that takes only `args`'),
  idempotent: idempotentField,
  read_only: readOnlyField,
});

export const mcpSchema = kindSchema("mcp", "A tool of a configured MCP server", {
  server: z.string().describe("A configured MCP server's name"),
  tool: z.string().describe("The tool's name"),
  arguments: z
    .union([valuesSchema, z.string()])
    .optional()
    .describe("Its arguments, with templates. Left out, its declared `inputs` and its `with`"),
  idempotent: idempotentField,
  read_only: readOnlyField,
});

export type CallFields = z.infer<z.ZodObject<typeof callFields>>;
export type HttpSpec = z.infer<typeof httpSchema>;
export type FetchSpec = z.infer<typeof fetchSchema>;
export type ReadSpec = z.infer<typeof readSchema>;
export type CodeSpec = z.infer<typeof codeSchema>;
export type CommandSpec = z.infer<typeof commandChainSchema>;
export type McpSpec = z.infer<typeof mcpSchema>;
