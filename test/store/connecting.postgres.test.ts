import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { openStore } from "../../src/service/store/open-store.js";
import { freshSettings, log, openScratch } from "./scratch-store.js";

/** A pooler as a hosted database has one: TLS under a private CA, and no start-up parameter but the usual ones. */
async function startPooler({ data, database_url }) {
  const [key, cert] = [join(data, "key.pem"), join(data, "ca.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const url = new URL(database_url);
  const target = { host: url.hostname, port: Number(url.port || 5432) };
  const server = createServer(async (plain) => {
    await once(plain, "data");
    plain.write("S");
    const near = new TLSSocket(plain, { isServer: true, key: readFileSync(key), cert: readFileSync(cert) });
    near
      .on("error", () => {})
      .once("data", (startUp) => {
        if (startUp.includes("timeout")) return near.destroy();
        const far = connect(target).on("error", () => {});
        far.write(startUp);
        near.pipe(far).pipe(near);
      });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  url.host = `localhost:${server.address().port}`;
  const open = (query) =>
    openStore({ data, database_url: `${url.href}?${query}`, limits: limitsSchema.parse({}) }, log);
  return { open, cert };
}

test("a private CA is refused with the settings that mend it, and each of those connects, with its timeouts", async () => {
  const { open, cert } = await startPooler(await freshSettings());
  await expect(open("sslmode=verify-full")).rejects.toThrow(
    /certificate is not trusted.*sslrootcert=.*sslmode=no-verify/,
  );
  for (const query of [`sslmode=verify-full&sslrootcert=${cert}`, "sslmode=no-verify"]) {
    const store = await open(query);
    expect(await store.database.get("show statement_timeout")).toEqual({ statement_timeout: "10s" });
    await store.close();
  }
});

test("queries that wait longer for a connection than it may take to open one are still answered", async () => {
  const { database } = await openScratch(await freshSettings());
  const queries = Array.from({ length: 130 }, () => database.get("select 1 as one from pg_sleep(0.5)"));
  expect(await Promise.all(queries)).toEqual(Array(130).fill({ one: 1 }));
});
