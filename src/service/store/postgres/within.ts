import { storageUnavailable } from "../storage-unavailable.js";

/** Stops waiting for a server that has gone silent. The work itself goes on until its own timeout. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(storageUnavailable("PostgreSQL does not answer")), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
