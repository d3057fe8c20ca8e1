import { openServices } from "../../src/service/open-services.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { existingDatabase } from "../../src/service/store/sqlite/backup.js";
import { createLogger } from "../../src/service/telemetry/logger.js";
import { exitCodes, type OutputOptions } from "../perform.js";
import { counted, note, printJson, say } from "../terminal/print.js";

/** For a store that has just been restored, before any service is started on it. It prints the runs' ids, one a line. */
export async function abandonRuns({ json }: OutputOptions): Promise<number> {
  const settings = readSettings(process.env, process.cwd());
  if (settings.database_url === undefined) existingDatabase(settings.data);
  const services = await openServices(settings, createLogger({ ...settings, log_level: "error" }, process.stderr));
  try {
    const runs = await services.abandonRuns();
    if (json) printJson({ runs });
    else for (const id of runs) say(id);
    note(`Abandoned ${counted(runs.length, "run")}.`);
    return exitCodes.done;
  } finally {
    await services.drain();
    await services.close();
  }
}
