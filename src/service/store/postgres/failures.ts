import pg from "pg";
import { ChainyardError, messageOf } from "../../../base/errors.js";
import { storageUnavailable } from "../storage-unavailable.js";

/** The SQLSTATE codes and classes that are the server's fault, not the statement's. The first that fits counts. */
const reasons: [prefix: string, reason: string][] = [
  ["53100", "PostgreSQL's disk is full"],
  ["53", "PostgreSQL is out of connections or memory"],
  ["57014", "PostgreSQL took too long"],
  ["25006", "PostgreSQL is read-only"],
  ["25P03", "a commit took too long"],
  ["40", "the write kept colliding with others"],
  ...["08", "28", "3D", "55", "57", "58", "XX"].map((prefix): [string, string] => [prefix, "PostgreSQL cannot serve"]),
];

/** PostgreSQL has rolled the transaction back, and it may pass if it is tried again. */
export function isCollision(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (error.code === "40P01" || error.code === "40001");
}

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof pg.DatabaseError && error.cause.code === "53100";
}

/** A failure of the server or the network becomes `storage_unavailable`; any other is a bug in a query. */
export function translateFailure(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return storageUnavailable("PostgreSQL cannot be reached", error);
  const reason = reasons.find(([prefix]) => error.code?.startsWith(prefix))?.[1];
  return reason ? storageUnavailable(reason, error) : error;
}

/** The driver checks the server's certificate under `sslmode=require`, where psql does not, which surprises people. */
export function explainCertificate(error: unknown): never {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  if (!/CERT|LEAF_SIGNATURE/.test(code)) throw error;
  throw new ChainyardError(
    "storage_unavailable",
    `its certificate is not trusted (${messageOf(error)}). Add sslrootcert=/path/to/ca.pem to the URL, with your ` +
      "provider's CA, or set sslmode=no-verify to encrypt without checking the certificate",
    { cause: error },
  );
}
