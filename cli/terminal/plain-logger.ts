import type { Logger } from "pino";
import { fromJson } from "../../schemas/json-text.js";
import type { Settings } from "../../schemas/settings.js";
import { createLogger } from "../../src/service/telemetry/logger.js";
import { note } from "./print.js";

interface LogLine {
  level: string;
  msg: string;
  err?: { message?: string };
  run_id?: string;
}

/** The service's log as bare sentences on standard error, or whole with `LOG_LEVEL=debug`. */
export function plainLogger(settings: Settings, { quiet }: { quiet?: boolean }): Logger {
  if (["debug", "trace"].includes(settings.log_level)) return createLogger(settings, process.stderr);
  const write = (line: string) => {
    const { level, msg, err, run_id } = fromJson<LogLine>(line);
    // The command itself says how its run goes.
    if (level !== "info" || run_id === undefined) note(err?.message ? `${msg}: ${err.message}` : msg);
  };
  return createLogger(quiet ? { ...settings, log_level: "error" } : settings, { write });
}
