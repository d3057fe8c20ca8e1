// Ingest and search at two sizes, by keyword and hybrid, and one 32 MiB document. Each case has a process of its own.
// After a build: node bench/knowledge.mjs [chunks ...]. With DATABASE_URL it measures that PostgreSQL database.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { json } from "node:stream/consumers";
import { readSettings } from "../dist/cli/read-settings.js";
import { openModels } from "../dist/src/models/open-models.js";
import { openDocumentReader } from "../dist/src/retrieval/document-reader.js";
import { queryTerms } from "../dist/src/retrieval/terms.js";
import { openKnowledge } from "../dist/src/services/knowledge.js";
import { openStore } from "../dist/src/store/open-store.js";

const require = createRequire(new URL("../dist/", import.meta.url));
const MiB = 1024 * 1024;
const dimensions = 384;
const chunksInADocument = 100;
const searches = 200;
const mostRatio = 2;
const { signal } = new AbortController();

function seeded(seed) {
  let state = seed | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** 50,000 words by Zipf's law, without the 30 commonest, which in English are stop words. */
const random = seeded(7);
const word = () => `w${Math.floor(30 * (50_000 / 30) ** random()).toString(36)}ord`;
const words = (count) => Array.from({ length: count }, word).join(" ");
/** Of 90 words, so that each is one chunk of the default size. */
const paragraphs = (count) => Array.from({ length: count }, () => `${words(90)}.`).join("\n\n");

const rounded = (value) => Math.round(value * 100) / 100;
const percentile = (values, share) => rounded(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]);
const peakMemory = () => Math.round(process.resourceUsage().maxRSS / 1024);

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function loopDelayDuring(work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await work();
  delay.disable();
  return `${rounded(delay.percentile(99) / 1e6)} / ${rounded(delay.max / 1e6)}`;
}

async function serveEmbeddings() {
  const vectorOf = (text) => {
    const next = seeded([...text.slice(0, 40)].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 1));
    return Array.from({ length: dimensions }, () => Math.round((next() - 0.5) * 1e6) / 1e6);
  };
  const server = createServer(async (request, response) => {
    const data = (await json(request)).input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function measureIngest(put, chunks) {
  const documents = chunks / chunksInADocument;
  let [spent, atATenth] = [0, 0];
  const delay = await loopDelayDuring(async () => {
    for (let index = 0; index < documents; index++) {
      const bytes = Buffer.from(paragraphs(chunksInADocument));
      spent += await timed(() => put(`document-${index}`, bytes));
      if (index <= documents / 10) atATenth = peakMemory();
    }
  });
  return {
    "ingest, chunks/s": Math.round(chunks / (spent / 1000)),
    "ingest loop delay p99 / max, ms": delay,
    "peak MiB at a tenth / at the end": `${atATenth} / ${peakMemory()}`,
  };
}

/** FTS5's own ranking of the same terms in the same index, on this thread and without the passages' text. */
function bareSearchOf(file) {
  const query = new (require("libsql"))(file).prepare(
    "select rowid from knowledge_terms where knowledge_terms match ? order by rank limit 5",
  );
  const matchOf = (question) => queryTerms(question).map((term) => `${term}_1`);
  return (question) => query.all([matchOf(question).join(" OR ")]);
}

async function measureSearch(search, bareSearch) {
  const questions = Array.from({ length: searches }, (_, index) => words(2 + (index % 5)));
  for (const question of questions.slice(0, 20)) await Promise.all([search(question), bareSearch?.(question)]);
  const [ours, bare] = [[], []];
  for (const question of questions) {
    ours.push(await timed(() => search(question)));
    if (bareSearch) bare.push(await timed(() => bareSearch(question)));
  }
  const delay = await loopDelayDuring(async () => {
    for (let start = 0; start < searches / 2; start += 4)
      await Promise.all(questions.slice(start, start + 4).map(search));
  });
  const sum = (times) => times.reduce((total, time) => total + time);
  return {
    "search p50 / p95, ms": `${percentile(ours, 0.5)} / ${percentile(ours, 0.95)}`,
    ...(bareSearch && {
      "bare FTS5 p50 / p95, ms": `${percentile(bare, 0.5)} / ${percentile(bare, 0.95)}`,
      ratio: rounded(sum(ours) / sum(bare)),
    }),
    "search loop delay p99 / max, ms": delay,
    "peak MiB": peakMemory(),
  };
}

async function measureLargeDocument(put) {
  const bytes = Buffer.alloc(32 * MiB, " ");
  for (let at = 0; at < bytes.length; ) at += bytes.write(`${paragraphs(100)}\n\n`, at);
  const figures = {};
  for (const step of ["store", "replace"]) {
    figures[`${step} loop delay p99 / max, ms`] = await loopDelayDuring(async () => {
      figures[`${step}, s`] = rounded((await timed(() => put("large", bytes))) / 1000);
    });
  }
  return { ...figures, "peak MiB": peakMemory() };
}

async function runCase({ mode, chunks, url }) {
  const folder = mkdtempSync(join(tmpdir(), "chainyard-bench-"));
  const settings = readSettings({ OPENAI_BASE_URL: url, DATABASE_URL: process.env.DATABASE_URL }, folder);
  const log = require("pino")({ level: "warn" });
  const [store, models] = [await openStore(settings, log), openModels(settings, log)];
  const reader = openDocumentReader(settings.limits);
  const knowledge = openKnowledge({ database: store.database, models, reader, settings, log });
  const name = `bench-${process.pid}`;
  const put = (id, bytes) => knowledge.putDocument("bench", name, { id, bytes, contentType: "text/plain" }, signal);
  const search = (query) => knowledge.search("bench", { knowledge: [name], query, top_k: 5 }, signal);
  try {
    await knowledge.putBase("bench", name, { embedding_model: mode === "hybrid" ? "bench" : "none" });
    if (!chunks) return await measureLargeDocument(put);
    const ingest = await measureIngest(put, chunks);
    const { file } = store.database;
    const searching = await measureSearch(search, mode === "keyword" && file ? bareSearchOf(file) : undefined);
    return { chunks: (await knowledge.getBase("bench", name)).chunks, ...ingest, ...searching };
  } finally {
    if (settings.database_url) await knowledge.deleteBase("bench", name).then(knowledge.sweep);
    await Promise.all([knowledge.close(), reader.close(), models.close()]);
    await store.close();
    rmSync(folder, { recursive: true });
  }
}

async function main(sizes) {
  const server = await serveEmbeddings();
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const cases = sizes.flatMap((chunks) => ["keyword", "hybrid"].map((mode) => ({ mode, chunks })));
  for (const one of [...cases, { mode: "one 32 MiB document" }]) {
    const child = fork(import.meta.filename, { env: { ...process.env, BENCH_CASE: JSON.stringify({ ...one, url }) } });
    child.on("message", (figures) => {
      console.log(one.mode, figures);
      if (figures.ratio > mostRatio) process.exitCode = 1;
    });
    const [code] = await once(child, "close");
    if (code !== 0) process.exitCode = 1;
  }
  server.close();
}

if (process.env.BENCH_CASE) process.send(await runCase(JSON.parse(process.env.BENCH_CASE)));
else await main(process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000]);
