import { pino } from "pino";
import { onTestFinished } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { openDocumentReader } from "../../src/connectors/documents/document-reader.js";
import { openKnowledge } from "../../src/service/knowledge/knowledge.js";
import { openStore } from "../../src/service/store/open-store.js";
import { createTestStoreSettings } from "../support/database.js";

export const { signal } = new AbortController();

/** The service on a fresh store, with an embedding model and settings that a test may change. */
export async function openScratchKnowledge() {
  const limits = limitsSchema.parse({});
  const { drop, ...place } = await createTestStoreSettings();
  const store = await openStore({ ...place, limits }, pino({ level: "silent" }));
  const { database } = store;
  const reader = openDocumentReader(limits);
  const settings = { models: {}, database_url: place.database_url };
  const embedder = { vectorOf: async (_text: string) => [1, 0] };
  const embed = (texts: string[]) =>
    Promise.all(texts.map(async (text) => Float32Array.from(await embedder.vectorOf(text))));
  const models = { names: undefined, embedder: () => ({ embed }) };
  const failures: unknown[] = [];
  const log = { warn: (failure) => failures.push(failure) };
  const opened = [];
  const departed = new Set<string>();
  /** Each is a replica. */
  const open = () => {
    const cluster = { replica: `${opened.length}`, departed: async (some) => some.filter((one) => departed.has(one)) };
    opened.push(openKnowledge({ database, cluster, models, reader, settings, log }));
    return opened.at(-1);
  };
  const knowledge = open();
  onTestFinished(async () => {
    await Promise.all([reader.close(), ...opened.map((one) => one.close())]);
    await store.close();
    await drop();
    if (failures.length > 0) throw failures[0];
  });

  const put = (id: string, text: string, base = "docs") =>
    knowledge.putDocument("default", base, { id, bytes: Buffer.from(text), contentType: "text/plain" }, signal);
  const search = (query: string, more = {}) =>
    knowledge.search("default", { knowledge: ["docs"], query, top_k: 100, ...more }, signal);
  const rows = async () => {
    const tables = ["documents", "chunks", "sketches", "vectors"];
    const counts = tables.map((table) => `(select count(*) from knowledge_${table}) as ${table}`);
    const terms = `(select count(*) from knowledge_${database.dialect === "sqlite" ? "terms" : "postings"}) as terms`;
    return database.get(`select ${counts.join(", ")}, ${terms}`);
  };
  return { knowledge, database, settings, models, embedder, open, departed, put, search, rows };
}
