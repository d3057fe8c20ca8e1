import { createLogger } from "./logger.js";
import { readSettings } from "./read-settings.js";
import { startService } from "./start-service.js";

/** Serves until a signal. The first one drains the runs, and a second does not wait. */
export async function serve(): Promise<void> {
  const settings = readSettings(process.env, process.cwd());
  const log = createLogger(settings);
  const service = await startService(settings, log);
  let isStopping = false;
  const stop = async (signal: string) => {
    if (isStopping) process.exit(1);
    isStopping = true;
    log.info({ signal }, "Shutting down");
    await service.stop();
    process.exit(0);
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
}
