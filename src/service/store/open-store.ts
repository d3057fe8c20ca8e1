import type { Logger } from "pino";
import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError, messageOf } from "../../base/errors.js";
import { migrations } from "./migrations/all.js";
import type { Store } from "./store.js";

/** Opens PostgreSQL if `database_url` is set and SQLite if not, loading only that one's driver, and migrates it. */
export async function openStore(
  { data, database_url: url, limits }: Pick<Settings, "data" | "database_url" | "limits">,
  log: Logger,
): Promise<Store> {
  try {
    if (url === undefined) {
      const { openSqlite } = await import("./sqlite/open-sqlite.js");
      return await openSqlite(data, migrations);
    }
    checkUrl(url);
    const { openPostgres } = await import("./postgres/open-postgres.js");
    return await openPostgres(url, migrations, limits, log);
  } catch (cause) {
    // The URL is not repeated, since it holds the password.
    const store = url === undefined ? `The data folder ${data}` : "The PostgreSQL database in DATABASE_URL";
    throw new ChainyardError("storage_unavailable", `${store} cannot be used: ${reasonOf(cause)}.`, { cause });
  }
}

/** A `/`, `?` or `#` in a password ends the host early, and an error would then quote the rest as a name. */
function checkUrl(url: string): void {
  if (/^postgres(ql)?:\/\/[^/?#]*(\/[^?#@]*)?(\?[^#@=]*=[^#]*)?$/.test(url)) return;
  throw new ChainyardError(
    "storage_unavailable",
    "it must look like postgres://user:password@host:5432/database, with any / ? # or @ in the password percent-encoded",
  );
}

function reasonOf(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  const message = error instanceof AggregateError ? error.errors.map(messageOf).join(", ") : messageOf(error);
  return message.replace(/\s+/g, " ").replace(/\.$/, "");
}
