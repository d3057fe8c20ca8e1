// A real model's vectors, kept in results/ so that only the first run of a benchmark waits for them.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import Libsql from "libsql";
import { pino } from "pino";
import { openModels } from "../../dist/src/connectors/models/open-models.js";
import { readSettings } from "../../dist/src/service/settings/read-settings.js";

const folder = join(import.meta.dirname, "../results");

/** Embeds with the model of this name, as the environment configures it. */
export function keptVectors(name) {
  mkdirSync(folder, { recursive: true });
  const database = new Libsql(join(folder, "vectors.db"));
  database.exec("pragma busy_timeout = 10000; create table if not exists vectors (key text primary key, vector text)");
  const [find, keep] = ["select vector from vectors where key = ?", "replace into vectors values (?, ?)"].map((sql) =>
    database.prepare(sql),
  );
  const models = openModels(readSettings(process.env, process.cwd()), pino({ level: "warn" }));
  const kept = (text) => find.get([`${name} ${text}`])?.vector;
  return {
    async embed(texts) {
      const missing = texts.filter((text) => !kept(text));
      const made = missing.length > 0 ? await models.embedder(name).embed(missing, new AbortController().signal) : [];
      database.transaction(() => made.map((vector, at) => keep.run([`${name} ${missing[at]}`, `[${vector}]`])))();
      return texts.map((text) => JSON.parse(kept(text)));
    },
    close: () => models.close(),
  };
}

/** An OpenAI-compatible server of `embed`'s vectors, in this process. */
export async function serveVectors(embed) {
  const server = createServer(async (request, response) => {
    const vectors = await embed((await json(request)).input);
    const data = vectors.map((embedding, index) => ({ index, embedding }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}
