import type { Logger } from "pino";
import type { Settings } from "../schemas/settings.js";
import type { Services } from "../src/services/open-services.js";
import { chainRoutes } from "./chains.js";
import { conversationRoutes } from "./conversations.js";
import { EventStreams } from "./event-streams.js";
import { knowledgeRoutes } from "./knowledge.js";
import { createServer, type Server } from "./platform/create-server.js";
import { healthRoutes } from "./platform/health.js";
import { RunReplies } from "./run-replies.js";
import { runRoutes } from "./runs.js";
import { startRunRoutes } from "./start-runs.js";

/** The whole HTTP API over these services. */
export async function createApp(settings: Settings, services: Services, log: Logger): Promise<Server> {
  const server = await createServer(settings, log);
  const streams = new EventStreams(settings.limits);
  const replies = new RunReplies(services.runs, streams);

  healthRoutes(server, services.requireReady);
  chainRoutes(server, services.catalog);
  startRunRoutes(server, replies);
  runRoutes(server, services.runs, replies);
  conversationRoutes(server, services.conversations);
  knowledgeRoutes(server, services.knowledge, settings.limits);
  return server;
}
