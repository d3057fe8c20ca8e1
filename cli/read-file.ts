import { readFileSync, type Stats, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { ChainyardError, messageOf } from "../src/base/errors.js";

/** Runs a call on the file system, and words its failure. */
export function atPath<Result>(path: string, call: (path: string) => Result): Result {
  try {
    return call(path);
  } catch (cause) {
    const errno = cause instanceof Error && "errno" in cause ? Number(cause.errno) : 0;
    const reason = getSystemErrorMap().get(errno)?.[1] ?? messageOf(cause);
    throw new ChainyardError("invalid_request", `${path} cannot be read: ${reason}.`, { cause });
  }
}

export function statOf(path: string): Stats {
  return atPath(path, () => statSync(path));
}

export function readFile(path: string): Buffer {
  return atPath(path, () => readFileSync(path));
}
