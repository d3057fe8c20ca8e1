import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Logger } from "pino";
import type { Settings } from "../schemas/settings.js";
import { openServices, type Services } from "../src/service/open-services.js";

/** The services over a temporary store, which is gone afterwards. The configured store is never opened. */
export async function withScratchServices<Result>(
  settings: Settings,
  log: Logger,
  use: (services: Services) => Promise<Result>,
): Promise<Result> {
  const data = mkdtempSync(join(tmpdir(), "chainyard-"));
  const remove = () => rmSync(data, { recursive: true, force: true });
  process.once("exit", remove);
  const services = await openServices({ ...settings, data, database_url: undefined }, log);
  try {
    return await use(services);
  } finally {
    await services.drain();
    await services.close();
    process.off("exit", remove);
    remove();
  }
}
