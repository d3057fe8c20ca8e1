import type { Settings } from "../../schemas/settings.js";
import { openDocumentReader } from "../connectors/documents/document-reader.js";
import { openOutbound } from "../connectors/http/outbound.js";
import { openMcpClients } from "../connectors/mcp/mcp-clients.js";
import type { Models } from "../connectors/models/model.js";
import { openSandbox } from "../connectors/sandbox/sandbox.js";

export type Connectors = ReturnType<typeof openConnectors>;

/** The ways out of a run that need no store. Nothing is loaded or connected before its first use. */
export function openConnectors(settings: Settings, models: Models) {
  return {
    models,
    documents: openDocumentReader(settings.limits),
    outbound: openOutbound(settings),
    sandbox: openSandbox(settings),
    mcp: openMcpClients(settings),
  };
}

export async function closeConnectors(connectors: Connectors): Promise<void> {
  await Promise.allSettled(Object.values(connectors).map((connector) => connector.close()));
}
