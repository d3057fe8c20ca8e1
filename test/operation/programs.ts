import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const execute = promisify(execFile);

/** Runs the built command line with a world's settings. */
export function chainyard({ env, folder }, ...args) {
  const main = createRequire(import.meta.url).resolve("#built/cli/main.js");
  return execute(process.execPath, [main, ...args], { cwd: folder, env });
}

/** Runs one of PostgreSQL's programs: the one that `.ci/postgres` installed, or else the one on the PATH. */
export function postgres(program, ...args) {
  const { CHAINYARD_CI_CACHE, XDG_CACHE_HOME = join(homedir(), ".cache") } = process.env;
  const installed = [CHAINYARD_CI_CACHE, "/var/cache/chainyard", join(XDG_CACHE_HOME, "chainyard")]
    .map((cache) => `${cache}/postgresql/bin/${program}`)
    .find((path) => existsSync(path));
  return execute(installed ?? program, args);
}
