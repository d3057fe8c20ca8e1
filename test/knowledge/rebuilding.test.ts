import { expect, it, vi } from "vitest";
import { untilAborted } from "../../src/base/bounded/until-aborted.js";
import { ChainyardError } from "../../src/base/errors.js";
import { openScratchKnowledge, signal } from "./scratch-knowledge.js";

const rowsOf = (documents, chunks) => ({ documents, chunks, sketches: chunks, vectors: chunks, terms: chunks });
const words = ["apple", "pear", "plum", "fig", "lime", "kiwi"];

/** A base on a model of two dimensions. `hold` makes the model give three, and wait at a word until it is let go. */
async function fruitBase() {
  const deps = await openScratchKnowledge();
  const { knowledge, embedder } = deps;
  await knowledge.putBase("default", "docs", { embedding_model: "small", chunk_size: 40, chunk_overlap: 0 });
  for (const word of words) await deps.put(word, `The ${word} is on the shelf. `.repeat(word === "pear" ? 100 : 1));
  const embedded: string[] = [];
  deps.models.embedder = (name) => ({
    embed: (texts) =>
      Promise.all(
        texts.map(async (text) => {
          if (name === "large") embedded.push(text);
          await embedder.vectorOf(text, name);
          // No query is near a passage, so its words decide.
          const vector = text.endsWith(".") ? [1, 0] : [0, 1];
          return Float32Array.from(name === "large" ? [...vector, 0] : vector);
        }),
      ),
  });
  function hold(word, model = "large") {
    const gate = {};
    const opened = new Promise((resolve, reject) => {
      gate.release = (failure?) => (failure ? reject(failure) : resolve());
    });
    const { vectorOf } = embedder;
    gate.reached = new Promise((resolve) => {
      embedder.vectorOf = async (text, name) => {
        if (name !== model || !text.includes(word)) return vectorOf(text, name);
        embedder.vectorOf = vectorOf;
        resolve();
        await opened;
      };
    });
    return gate;
  }
  const base = () => knowledge.getBase("default", "docs");
  const ended = () =>
    vi.waitUntil(async () => base().then((now) => now.rebuild?.status !== "running" && now), { timeout: 20_000 });
  const rebuild = (request = { embedding_model: "large" }) => knowledge.rebuild("default", "docs", request);
  const found = async (query) => (await deps.search(query, { top_k: 1 }))[0]?.content;
  const list = (page = {}) => knowledge.listDocuments("default", "docs", { limit: 100, ...page });
  return { ...deps, embedded, hold, base, ended, rebuild, found, list };
}

it("loses nothing, calls no model, and leaves nothing behind when it keeps its vectors", async () => {
  const { knowledge, embedder, base, rebuild, ended, search, list, rows } = await fruitBase();
  const labelled = { id: "date", bytes: Buffer.from("A date."), contentType: "text/plain", metadata: { team: "a" } };
  await knowledge.putDocument("default", "docs", labelled, signal);
  const state = async () => [
    await base(),
    await list(),
    await search("pear date"),
    await search("shelf", { filter: { team: "a" } }),
  ];
  const [before, { next_cursor }, { vectorOf }] = [await state(), await list({ limit: 2 }), embedder];
  embedder.vectorOf = () => Promise.reject(new Error("No call is needed."));
  expect((await rebuild({})).rebuild).toMatchObject({ status: "running", embedding_model: "small" });
  await ended();
  embedder.vectorOf = vectorOf;
  expect(await state()).toEqual(before);
  expect((await list({ cursor: next_cursor })).data).toEqual(before[1].data.slice(2));
  await knowledge.sweep();
  expect(await rows()).toEqual(rowsOf(7, 106));
});

it("answers as before until it is whole, and has every change that was made meanwhile", async () => {
  const { knowledge, hold, rebuild, base, ended, put, found, list, rows } = await fruitBase();
  const gate = hold("kiwi");
  await rebuild();
  await gate.reached;
  expect(await base()).toMatchObject({ embedding_model: "small", rebuild: { embedding_model: "large" } });
  expect((await knowledge.listBases("default", { limit: 9 })).data).toMatchObject([{ name: "docs" }]);
  await Promise.all([put("apple", "A quince."), put("kiwi", "A mango."), put("new", "A melon.")]);
  await knowledge.deleteDocument("default", "docs", "pear");
  expect((await rows()).chunks).toBeLessThan(20);
  expect(await found("melon")).toBe("A melon.");
  gate.release();
  expect(await ended()).toMatchObject({ embedding_model: "large", dimensions: 3, documents: 6, rebuild: undefined });
  for (const word of ["quince", "mango", "melon"]) expect(await found(word)).toBe(`A ${word}.`);
  expect((await list()).data.map(({ id }) => id).sort()).toEqual(["apple", "fig", "kiwi", "lime", "new", "plum"]);
  await knowledge.sweep();
  expect(await rows()).toEqual(rowsOf(6, 6));
});

it("completes an upload and a search that began before it ended", async () => {
  const { knowledge, hold, rebuild, ended, put, found } = await fruitBase();
  const searchGate = hold("plum", "small");
  const searching = found("plum");
  await searchGate.reached;
  const uploadGate = hold("melon", "small");
  const uploading = put("new", "A melon.");
  await uploadGate.reached;
  await rebuild();
  await ended();
  await knowledge.sweep();
  for (const gate of [searchGate, uploadGate]) gate.release();
  expect([await searching, (await uploading).created]).toEqual(["The plum is on the shelf.", true]);
  expect(await found("melon")).toBe("A melon.");
});

it("is left to a live replica, and taken over from a dead one without embedding whole documents again", async () => {
  const { knowledge, open, departed, hold, rebuild, base, ended, embedded, rows } = await fruitBase();
  const gate = hold("kiwi");
  await rebuild();
  await gate.reached;
  await vi.waitUntil(async () => (await base()).rebuild.documents === 5);
  embedded.length = 0;
  await open().rebuild("default", "docs", {});
  expect((await base()).rebuild).toMatchObject({ status: "running", documents: 5 });
  departed.add("0");
  open().start();
  expect(await ended()).toMatchObject({ dimensions: 3, documents: 6 });
  expect(embedded).toEqual(["The kiwi is on the shelf."]);
  gate.release();
  await vi.waitFor(async () => {
    await knowledge.sweep();
    expect(await rows()).toEqual(rowsOf(6, 105));
  });
});

it("stops with the model's error, and goes on when it is asked for again", async () => {
  const { hold, rebuild, ended, found } = await fruitBase();
  const gate = hold("kiwi");
  await rebuild();
  await gate.reached;
  gate.release(new ChainyardError("model_failed", "No credit."));
  const error = { code: "model_failed", message: "No credit." };
  expect(await ended()).toMatchObject({ dimensions: 2, rebuild: { status: "failed", documents: 5, error } });
  expect(await found("kiwi")).toContain("kiwi");
  expect((await rebuild({})).rebuild).toMatchObject({ status: "running", documents: 5 });
  expect(await ended()).toMatchObject({ dimensions: 3 });
});

it.each([
  ["cancelRebuild", rowsOf(6, 105)],
  ["deleteBase", rowsOf(0, 0)],
])("leaves nothing behind after %s", async (action, left) => {
  const { knowledge, hold, rebuild, rows } = await fruitBase();
  const gate = hold("kiwi");
  await rebuild();
  await gate.reached;
  await knowledge[action]("default", "docs");
  gate.release();
  await vi.waitFor(async () => {
    await knowledge.sweep();
    expect(await rows()).toEqual(left);
  });
});

it("drops the vectors for `none`, and makes them again where the model's name stands for another", async () => {
  const { settings, rebuild, ended, found } = await fruitBase();
  settings.models = { small: { id: "other" } };
  await rebuild({});
  await ended();
  expect(await found("kiwi")).toContain("kiwi");
  await rebuild({ embedding_model: "none" });
  expect(await ended()).toMatchObject({ embedding_model: undefined, dimensions: undefined, chunks: 105 });
});

it("gives up the call of a rebuild that is cancelled, so that a silent model holds up no other", async () => {
  const { knowledge, models, rebuild, ended } = await fruitBase();
  const { embedder } = models;
  const calls = [];
  const silent = { embed: (_, signal) => untilAborted(new Promise(() => calls.push(signal)), signal) };
  models.embedder = (name) => (name === "silent" ? silent : embedder(name));
  await rebuild({ embedding_model: "silent" });
  await vi.waitUntil(() => calls.length > 0, { timeout: 20_000 });
  await knowledge.cancelRebuild("default", "docs");
  await rebuild();
  expect(await ended()).toMatchObject({ embedding_model: "large", rebuild: undefined });
  expect(calls.every(({ aborted }) => aborted)).toBe(true);
});
