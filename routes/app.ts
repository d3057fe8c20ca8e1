import type { Logger } from "pino";
import type { Settings } from "../schemas/settings.js";
import type { Services } from "../src/service/open-services.js";
import { Answers } from "./answers.js";
import { arcadiaChatRoute } from "./arcadia/chat.js";
import { arcadiaImportRoute } from "./arcadia/import.js";
import { batchRoutes } from "./batches.js";
import { callerRoute } from "./caller.js";
import { chainOpenApiRoute } from "./chain-openapi.js";
import { chainRoutes } from "./chains.js";
import { consoleRoutes } from "./console.js";
import { conversationRoutes } from "./conversations.js";
import { datasetRoutes } from "./datasets.js";
import { EventStreams } from "./event-streams.js";
import { fileRoutes } from "./files.js";
import { keyRoutes } from "./keys.js";
import { knowledgeRoutes } from "./knowledge.js";
import { mcpRoutes } from "./mcp/mcp-routes.js";
import { metricsRoutes } from "./metrics.js";
import { openAiRoutes } from "./openai/openai-routes.js";
import { optimizationRoutes } from "./optimizations.js";
import { orchestrateRoutes } from "./orchestrate.js";
import { createServer, type Server } from "./platform/create-server.js";
import { healthRoutes } from "./platform/health.js";
import { RunReplies } from "./run-replies.js";
import { runRoutes } from "./runs.js";
import { startRunRoutes } from "./start-runs.js";
import { webhookRoutes } from "./webhooks.js";

/** The whole HTTP API over these services. */
export async function createApp(settings: Settings, services: Services, log: Logger): Promise<Server> {
  const server = await createServer(settings, log, services);
  const streams = new EventStreams(settings.limits);
  const replies = new RunReplies(services.runs, streams);
  const answers = new Answers(services.runs, streams);

  healthRoutes(server, services.requireReady);
  metricsRoutes(server, services.scrapeMetrics);
  callerRoute(server);
  chainRoutes(server, services.catalog);
  chainOpenApiRoute(server, services.catalog);
  startRunRoutes(server, replies);
  orchestrateRoutes(server, replies);
  runRoutes(server, services.runs, replies);
  keyRoutes(server, services.keys);
  webhookRoutes(server, services.webhooks);
  conversationRoutes(server, services.conversations);
  fileRoutes(server, services.files, settings.limits);
  knowledgeRoutes(server, services.knowledge, settings.limits);
  datasetRoutes(server, services.datasets, settings.limits);
  batchRoutes(server, services.batches);
  optimizationRoutes(server, services.optimizations);
  consoleRoutes(server);
  openAiRoutes(server, services.catalog, answers);
  arcadiaChatRoute(server, answers);
  arcadiaImportRoute(server, services.importArcadia, settings.limits);
  mcpRoutes(server, services);
  return server;
}
