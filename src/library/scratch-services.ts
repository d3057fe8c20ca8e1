import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Logger } from "pino";
import type { Settings } from "../../schemas/settings.js";
import { ChainyardError, messageOf } from "../base/errors.js";
import type { Models } from "../connectors/models/model.js";
import { openServices, type Services } from "../service/open-services.js";
import { backUp } from "../service/store/sqlite/backup.js";

export interface ScratchServices extends Services {
  settings: Settings;
  /** Writes the store as it stands to a file, in place of any that is there. */
  copyStore(file: string): void;
}

export interface ScratchOptions {
  /** In place of the configured ones. */
  models?: Models;
  /** A file that `copyStore` wrote, for the store to start as. */
  startFrom?: string;
}

/** The services over a temporary store, which is gone afterwards. The configured store is never opened. */
export async function withScratchServices<Result>(
  settings: Settings,
  log: Logger,
  { models, startFrom }: ScratchOptions,
  use: (services: ScratchServices) => Promise<Result>,
): Promise<Result> {
  const data = mkdtempSync(join(tmpdir(), "chainyard-"));
  const remove = () => rmSync(data, { recursive: true, force: true });
  const copyStore = (file: string) => {
    rmSync(file, { force: true });
    backUp(data, file);
  };
  process.once("exit", remove);
  let services: Services | undefined;
  try {
    if (startFrom !== undefined) copyFileSync(startFrom, join(data, "chainyard.db"));
    services = await openServices({ ...settings, data, database_url: undefined }, log, {
      models,
      latestDatasets: true,
    }).catch((cause: unknown) => {
      if (startFrom === undefined) throw cause;
      throw new ChainyardError(
        "invalid_request",
        `${startFrom} cannot be used, and can be deleted: ${messageOf(cause)}`,
      );
    });
    // A file is a record to read from. Nothing in it is to go on.
    if (startFrom !== undefined) await services.abandonRuns();
    return await use({ ...services, settings, copyStore });
  } finally {
    await services?.drain();
    await services?.close();
    process.off("exit", remove);
    remove();
  }
}
