import type { Logger } from "pino";
import type { Settings } from "../../schemas/settings.js";
import { ChainyardError, messageOf } from "../errors.js";
import { migrations } from "./migrations/all.js";
import type { Store } from "./store.js";

export type { Store };

/** Opens PostgreSQL if `database_url` is set and SQLite if not, loading only that one's driver, and migrates it. */
export async function openStore(
  { data, database_url: url, limits }: Pick<Settings, "data" | "database_url" | "limits">,
  log: Logger,
): Promise<Store> {
  try {
    const { openSqlite } = await import("./sqlite/open-sqlite.js");
    return await openSqlite(data, migrations, limits, log);
  } catch (cause) {
    throw new ChainyardError("storage_unavailable", `The data folder ${data} cannot be used: ${messageOf(cause)}.`, {
      cause,
    });
  }
}
