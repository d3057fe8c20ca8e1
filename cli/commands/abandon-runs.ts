import { openServices } from "../../src/services/open-services.js";
import { createLogger } from "../logger.js";
import { exitCodes } from "../perform.js";
import { readSettings } from "../read-settings.js";

/** For a store that has just been restored, before any service is started on it. It prints the runs' ids, one a line. */
export async function abandonRuns(): Promise<number> {
  const settings = readSettings(process.env, process.cwd());
  const services = await openServices(settings, createLogger({ ...settings, log_level: "error" }, process.stderr));
  try {
    for (const id of await services.abandonRuns()) console.log(id);
    return exitCodes.done;
  } finally {
    await services.drain();
    await services.close();
  }
}
