import type { Reference, Search } from "../../../schemas/knowledge.js";
import type { Limits } from "../../../schemas/limits.js";
import type { DocumentReader } from "../../connectors/documents/document-reader.js";
import type { Outbound } from "../../connectors/http/outbound.js";
import type { McpClients } from "../../connectors/mcp/mcp-clients.js";
import type { Models } from "../../connectors/models/model.js";
import type { Sandbox } from "../../connectors/sandbox/sandbox.js";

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
