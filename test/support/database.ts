import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A fresh folder and, when TEST_DATABASE_URL is set, a fresh PostgreSQL database, so one suite runs on both stores. */
export async function createTestStoreSettings(): Promise<{
  data: string;
  database_url?: string;
  drop(): Promise<void>;
}> {
  const data = await mkdtemp(join(tmpdir(), "chainyard-test-"));
  const removeFolder = () => rm(data, { recursive: true, force: true });
  const server = process.env.TEST_DATABASE_URL;
  if (!server) return { data, drop: removeFolder };

  const name = `chainyard_test_${randomUUID().replaceAll("-", "")}`;
  await administer(server, `create database ${name}`);
  const url = new URL(server);
  url.pathname = `/${name}`;
  return {
    data,
    database_url: url.href,
    async drop() {
      await Promise.all([removeFolder(), administer(server, `drop database if exists ${name} with (force)`)]);
    },
  };
}

export async function administer(url: string, sql: string) {
  const { default: pg } = await import("pg");
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}
