import { expect, it, vi } from "vitest";
import { findBase } from "../../src/service/store/knowledge/bases.js";
import { postgresIndex } from "../../src/service/store/knowledge/postgres-index.js";
import { openScratchKnowledge, signal } from "./scratch-knowledge.js";

it("gives a large base an index of its vectors, searches by it, and drops it with the base", async () => {
  const { knowledge, database, settings, embedder, put, search } = await openScratchKnowledge();
  const index = postgresIndex(database, settings.database_url);
  const indexes = () => database.all("select indexname from pg_indexes where indexname like 'knowledge_nearest%'");
  embedder.vectorOf = async (text) => {
    const number = Number(/\d+/.exec(text)?.[0] ?? -5000);
    return [Math.cos(number / 2000), Math.sin(number / 2000), Math.cos(number), Math.sin(number)];
  };
  await knowledge.putBase("default", "docs", { embedding_model: "small", chunk_size: 20, chunk_overlap: 0 });
  await put("many", Array.from({ length: 5000 }, (_, number) => `Shelfmark ${number}.`).join("\n\n"));
  const rare = {
    id: "rare",
    bytes: Buffer.from("Elsewhere 4004."),
    contentType: "text/plain",
    metadata: { rare: true },
  };
  await knowledge.putDocument("default", "docs", rare, signal);
  // A leading zero makes it another word, with the same vector.
  const answers = async () => [await search("01234", { top_k: 3 }), await search("01234", { filter: { rare: true } })];
  const before = await answers();
  expect(before.map(([first]) => first.content)).toEqual(["Shelfmark 1234.", "Elsewhere 4004."]);

  await index.maintain(signal);
  await index.requireVectors();
  const nearest = index.nearest(await findBase(database, "default", "docs"), Float32Array.of(1, 0, 1, 0));
  expect(JSON.stringify(await database.all(`explain ${nearest.sql}`, nearest.parameters))).toContain(
    "using knowledge_nearest",
  );
  expect(await database.all(nearest.sql, nearest.parameters)).toHaveLength(400);
  expect(await answers()).toEqual(before);

  await knowledge.deleteBase("default", "docs");
  knowledge.start();
  await vi.waitUntil(async () => (await indexes()).length === 0, { timeout: 20_000 });
}, 120_000);
