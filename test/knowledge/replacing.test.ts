import { expect, it, vi } from "vitest";
import { ChainyardError } from "../../src/base/errors.js";
import { openScratchKnowledge, signal } from "./scratch-knowledge.js";

/** One chunk for each sentence, and enough of them for several commits. */
const long = (word: string, chunks = 300) => `The ${word} is on the shelf. `.repeat(chunks);
const rowsOf = (documents, chunks) => ({ documents, chunks, sketches: chunks, vectors: chunks, terms: chunks });

async function fruitBase() {
  const deps = await openScratchKnowledge();
  await deps.knowledge.putBase("default", "docs", { embedding_model: "small", chunk_size: 40, chunk_overlap: 0 });
  deps.embedder.vectorOf = async (text) => (/apple/.test(text) ? [1, 0, 0] : /pear/.test(text) ? [0, 1, 0] : [0, 0, 1]);
  await deps.put("fruit", "An apple.");
  const { vectorOf } = deps.embedder;

  /** Starts to replace the apple with pears, and stops once a part of them is on disk. */
  async function startReplacing() {
    let release: (failure?: Error) => void = () => {};
    const gate = new Promise((resolve, reject) => {
      release = (failure) => (failure ? reject(failure) : resolve(undefined));
    });
    let isHeld = false;
    deps.embedder.vectorOf = async (text) => {
      isHeld ||= text.includes("last");
      if (text.includes("last")) await gate;
      return vectorOf(text);
    };
    const outcome = deps.put("fruit", `${long("pear")}This is the very last pear.`).catch((error) => error);
    await vi.waitUntil(() => isHeld, { timeout: 20_000 });
    expect((await deps.rows()).chunks).toBeGreaterThan(200);
    return (failure?: Error) => {
      release(failure);
      return outcome;
    };
  }
  const found = async (query) => (await deps.search(query)).map(({ content }) => content);
  return { ...deps, startReplacing, found };
}

it("shows the earlier version until the new one is whole, and then only the new one", async () => {
  const { startReplacing, found, rows } = await fruitBase();
  const finish = await startReplacing();
  expect([await found("apple"), await found("pear")]).toEqual([["An apple."], []]);
  expect(await finish()).toMatchObject({ created: false, document: { chunks: 301 } });
  expect([(await found("apple")).length, (await found("pear")).length]).toEqual([0, 100]);
  expect(await rows()).toEqual(rowsOf(1, 301));
});

it("keeps the earlier version, and nothing else, when embedding fails halfway", async () => {
  const { startReplacing, search, rows } = await fruitBase();
  const before = await search("apple");
  const finish = await startReplacing();
  expect(await finish(new ChainyardError("model_failed", "No."))).toMatchObject({ code: "model_failed" });
  expect(await search("apple")).toEqual(before);
  expect(await rows()).toEqual(rowsOf(1, 1));
});

it("sweeps away an upload whose process died, and refuses it if it wakes after all", async () => {
  const { knowledge, startReplacing, found, rows, database, open } = await fruitBase();
  const finish = await startReplacing();
  await knowledge.sweep();
  expect((await rows()).documents).toBe(2);
  await database.commit([{ sql: "update knowledge_documents set updated_at = 0", parameters: [] }]);
  await open().sweep();
  expect(await rows()).toEqual(rowsOf(1, 1));
  expect(await finish()).toMatchObject({ code: "conflict" });
  expect(await found("apple")).toEqual(["An apple."]);
});

it("ends an upload whose base is deleted, and leaves no row of either", async () => {
  const { knowledge, startReplacing, rows, database } = await fruitBase();
  const finish = await startReplacing();
  await knowledge.deleteBase("default", "docs");
  expect(await finish()).toMatchObject({ code: "conflict" });
  await knowledge.sweep();
  expect(await rows()).toEqual(rowsOf(0, 0));
  expect(await database.all("select * from knowledge_bases")).toEqual([]);
});

it("lets one of several concurrent versions win whole, and no search see none or a mixture", async () => {
  const { knowledge, put, search, rows } = await fruitBase();
  await put("fruit", long("date", 70));
  let isDone = false;
  const puts = Promise.all(["fig", "plum", "lime", "kiwi"].map((word) => put("fruit", long(word, 70)))).finally(() => {
    isDone = true;
  });
  while (!isDone) {
    const contents = (await search("shelf")).map(({ content }) => content);
    expect([contents.length, new Set(contents).size]).toEqual([70, 1]);
  }
  await puts;
  await knowledge.sweep();
  expect(await rows()).toEqual(rowsOf(1, 70));
  expect(await knowledge.getBase("default", "docs")).toMatchObject({ documents: 1, chunks: 70 });
});

it("refuses vectors of another length, and of another model under the same name", async () => {
  const { knowledge, put, search, embedder, settings } = await fruitBase();
  const refusal = (words) => ({
    code: "conflict",
    message: expect.stringMatching(`${words}.*/rebuild`),
  });
  embedder.vectorOf = async () => [1, 0];
  await expect(put("more", "A pear.")).rejects.toMatchObject(refusal("of 3 dimensions.*gives 2"));
  await expect(search("apple")).rejects.toMatchObject(refusal("of 3 dimensions"));
  settings.models = { small: { id: "other" } };
  await expect(put("more", "A pear.")).rejects.toMatchObject(refusal('from "small".*"other"'));
  await expect(search("apple")).rejects.toMatchObject(refusal('from "small"'));

  await knowledge.deleteDocument("default", "docs", "fruit");
  await put("more", "A pear.");
  expect(await knowledge.getBase("default", "docs")).toMatchObject({ dimensions: 2 });
});

it("scores a base's passages the same whatever other bases and tenants hold", async () => {
  const { knowledge, put, search } = await fruitBase();
  await put("second", "An apple and a pear.");
  const before = await search("apple pear");
  await knowledge.putBase("other", "docs", {});
  const bytes = Buffer.from(long("apple", 3000));
  await knowledge.putDocument("other", "docs", { id: "fruit", bytes, contentType: "text/plain" }, signal);
  expect(await search("apple pear")).toEqual(before);
});

it("finds the nearest vector among more chunks than are compared in full", async () => {
  const { knowledge, put, search, embedder } = await fruitBase();
  await knowledge.deleteDocument("default", "docs", "fruit");
  // Every number is positive, so only their signs about the model's centre tell the texts apart.
  embedder.vectorOf = async (text) => (/quince|marmalade/.test(text) ? [1, 3, 1] : [3, 1, 1]);
  await put("fruit", `${long("fig", 2100)}There is one quince at the back.`);
  expect(await search("marmalade", { top_k: 1 })).toMatchObject([{ content: "There is one quince at the back." }]);
});
