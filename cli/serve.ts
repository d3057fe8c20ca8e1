import { messageOf } from "../src/base/errors.js";
import type { Services } from "../src/service/open-services.js";
import { quotesWarning } from "../src/service/settings/read-environment.js";
import { readSettings } from "../src/service/settings/read-settings.js";
import { createLogger } from "../src/service/telemetry/logger.js";
import { startService } from "./start-service.js";

/** Serves until a signal. The first one drains the runs, and a second does not wait. */
export async function serve({ load }: { load?: string }): Promise<void> {
  const warning = quotesWarning(process.env);
  const { service, log } = await start(load).catch((error: unknown) => {
    console.error(messageOf(error));
    if (warning) console.error(warning);
    process.exit(1);
  });
  if (warning) log.warn(warning);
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

async function start(folder: string | undefined) {
  const settings = readSettings(process.env, process.cwd());
  const log = createLogger(settings);
  const prepare = async ({ catalog }: Services) => {
    if (folder === undefined) return;
    const { loadFolder } = await import("./specs/load-folder.js");
    await loadFolder(folder, catalog, settings.limits, log);
  };
  return { log, service: await startService(settings, log, prepare) };
}
