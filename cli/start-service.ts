import type { Logger } from "pino";
import { createApp } from "../routes/app.js";
import type { Server } from "../routes/platform/server.js";
import type { Settings } from "../schemas/settings.js";
import { ChainyardError, messageOf } from "../src/base/errors.js";
import { openServices, type Services } from "../src/service/open-services.js";

export interface RunningService {
  url: string;
  server: Server;
  services: Services;
  /** Drains the runs, lets the last answers out, and closes the store. It is safe to call twice. */
  stop(): Promise<void>;
}

/** How long the last answers may take to leave, once the runs have drained. */
const lastWordsMs = 2000;

/** Starts the service. `prepare` runs once the store is open, before any caller is let in. */
export async function startService(
  settings: Settings,
  log: Logger,
  prepare?: (services: Services) => Promise<void>,
): Promise<RunningService> {
  const services = await openServices(settings, log);
  const server = await createApp(settings, services, log);
  let stopping: Promise<void> | undefined;
  const stop = () => {
    stopping ??= services
      .drain()
      .then(() => closeServer(server))
      .finally(() => services.close());
    return stopping;
  };
  try {
    await prepare?.(services);
    await services.start();
    return { url: await listen(server, settings), server, services, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function listen(server: Server, { host, port }: Settings): Promise<string> {
  try {
    return await server.listen({ host, port, backlog: 4096, listenTextResolver: (url) => `Chainyard is at ${url}` });
  } catch (cause) {
    throw new ChainyardError(
      "invalid_request",
      `Cannot listen on ${host}:${port} (${messageOf(cause)}). Set HOST or PORT.`,
      { cause },
    );
  }
}

async function closeServer(server: Server): Promise<void> {
  const sweep = setInterval(() => server.server.closeIdleConnections(), 20);
  const timer = setTimeout(() => server.server.closeAllConnections(), lastWordsMs);
  await server.close();
  clearInterval(sweep);
  clearTimeout(timer);
}
