import type { Reference, Search } from "../../schemas/knowledge.js";
import type { Limits } from "../../schemas/limits.js";
import type { McpClients } from "../mcp/mcp-clients.js";
import type { Models } from "../models/model.js";
import type { Outbound } from "../outbound/outbound.js";
import type { DocumentReader } from "../retrieval/document-reader.js";
import type { Sandbox } from "../sandbox/sandbox.js";

/** The world outside a run. A kind reaches it only from inside an effect. */
export interface Resources {
  limits: Limits;
  models: Models;
  outbound: Outbound;
  sandbox: Sandbox;
  mcp: McpClients;
  documents: Pick<DocumentReader, "readText">;
  knowledge: { search(namespace: string, search: Search, signal: AbortSignal): Promise<Reference[]> };
}
