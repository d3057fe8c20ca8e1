// Ingest and search at two sizes, by keyword and hybrid, and one 32 MiB document, each on a fresh service.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import pg from "pg";
import { formsIn } from "../dist/src/connectors/search/scores.js";
import { queryTerms } from "../dist/src/connectors/search/terms/terms.js";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { judge, report } from "./harness/report.mjs";
import { embeddingOf } from "./harness/scripts.mjs";
import { inMiB, median, percentile, timed } from "./harness/statistics.mjs";
import { listOf, paragraphs, words } from "./harness/text.mjs";
import { streamRun } from "./harness/workloads.mjs";

const chunksInADocument = 100;
const leastIndexed = 5000;
const questions = listOf(200, (index) => words(2 + (index % 5)));
const sum = (values) => values.reduce((total, value) => total + value);

const put = (server, id, text) => server.send("PUT", `/v1/knowledge/bench/documents/${id}`, text, "text/plain");
const search = (server, query, top_k = 5) => server.send("POST", "/v1/knowledge/bench/search", { query, top_k });

/** The pauses in a stream whose chunks are 5 ms apart, while `work` goes on. */
async function pausesDuring(what, server, work) {
  const pauses = [];
  let isWorking = true;
  async function keepStreaming() {
    while (isWorking) {
      let last;
      await streamRun(server, "paced", () => {
        const now = performance.now();
        if (last) pauses.push(now - last);
        last = now;
      });
    }
  }
  const streaming = keepStreaming();
  await work();
  isWorking = false;
  await streaming;
  return {
    [`a stream's pause during ${what}: p99, ms`]: percentile(pauses, 0.99),
    [`a stream's pause during ${what}: longest, ms`]: Math.max(...pauses),
  };
}

async function measureIngest(server, texts) {
  const [documents, chunks] = [texts.length, texts.length * chunksInADocument];
  let [spentMs, peakAtATenth] = [0, 0];
  for (const [index, text] of texts.entries()) {
    spentMs += await timed(() => put(server, `document-${index}`, text));
    if (index <= documents / 10) peakAtATenth = server.peakBytes();
  }
  const stored = (await server.send("GET", "/v1/knowledge/bench")).chunks;
  if (stored !== chunks) throw new Error(`${stored} chunks were stored, not ${chunks}.`);
  return {
    "ingest, chunks a second": chunks / (spentMs / 1000),
    "peak after a tenth, MiB": inMiB(peakAtATenth),
    "peak after ingest, MiB": inMiB(server.peakBytes()),
  };
}

/** FTS5's own ranking of the same terms in the same index, with no HTTP and without the passages' text. */
function bareSearchOf(folder) {
  const sql = "select rowid from knowledge_terms where knowledge_terms match ? order by rank limit 5";
  const query = new Libsql(join(folder, "data/chainyard.db")).prepare(sql);
  return (question) => {
    // A term is stored with its knowledge base's number.
    const terms = formsIn(queryTerms(question, 2, 0)).map((term) => `${term}_1`);
    return query.all([terms.join(" OR ")]);
  };
}

/** The stores take turns at each question, so that a slow spell of the machine falls on both. */
async function timeSearches(searches) {
  for (const question of questions.slice(0, 50)) await Promise.all(searches.map((one) => one(question)));
  const times = searches.map(() => []);
  for (const question of questions)
    for (const [at, one] of searches.entries()) times[at].push(await timed(() => one(question)));
  return times;
}

async function measurePauses(server) {
  return pausesDuring("searches", server, async () => {
    for (let start = 0; start < questions.length; start += 4)
      await Promise.all(questions.slice(start, start + 4).map((question) => search(server, question)));
  });
}

/** Questions that share no word with a passage, each with the ten passages whose vectors are truly nearest. */
function nearestIn(texts) {
  const passages = texts
    .flatMap((text) => text.split("\n\n"))
    .map((content) => ({ content, vector: embeddingOf(content) }));
  return listOf(20, (index) => {
    const query = `unheard${"abcdefghijklmnopqrst"[index]}`;
    const asked = embeddingOf(query);
    const scored = passages.map(({ content, vector }) => ({
      content,
      cosine: vector.reduce((total, value, at) => total + value * asked[at], 0),
    }));
    return {
      query,
      nearest: scored
        .sort((a, b) => b.cosine - a.cosine)
        .slice(0, 10)
        .map(({ content }) => content),
    };
  });
}

async function measureRecall(server, truths) {
  let found = 0;
  for (const { query, nearest } of truths)
    found += (await search(server, query, 10)).data.filter(({ content }) => nearest.includes(content)).length;
  return found / (10 * truths.length);
}

/** PostgreSQL builds its index of vectors in the background. */
async function untilIndexed(url) {
  const client = new pg.Client(url);
  await client.connect();
  const sql = "select from pg_index where indexrelid::regclass::text like 'knowledge_nearest%' and indisvalid";
  while ((await client.query(sql)).rowCount === 0) await sleep(500);
  await client.end();
}

async function measureLargeDocument(server) {
  const bytes = Buffer.alloc(32 * 2 ** 20, " ");
  for (let at = 0; at < bytes.length; ) at += bytes.write(`${paragraphs(100)}\n\n`, at);
  const figures = {};
  const pauses = await pausesDuring("both", server, async () => {
    for (const step of ["store", "replace"])
      figures[`${step}, s`] = (await timed(() => put(server, "large", bytes))) / 1000;
  });
  return { ...figures, ...pauses };
}

/** A report takes each figure as a list. */
const asLists = (figures) => Object.fromEntries(Object.entries(figures).map(([figure, value]) => [figure, [value]]));

async function startFreshBase(name, model, embedding_model) {
  const { start, ...place } = await prepareContestant(name, model);
  const server = await start();
  await server.send("PUT", "/v1/knowledge/bench", { embedding_model });
  return { ...server, ...place, name };
}

/** The figures of each store, for one mode and size. */
async function compareStores(names, model, embedder, chunks) {
  const texts = listOf(chunks / chunksInADocument, () => paragraphs(chunksInADocument));
  const truths = embedder !== "none" && nearestIn(texts);
  const [servers, figures] = [[], []];
  for (const name of names) {
    const server = await startFreshBase(name, model, embedder);
    servers.push(server);
    figures.push(await measureIngest(server, texts));
    if (truths && server.database && chunks >= leastIndexed) await untilIndexed(server.database.url);
  }
  const bare = !truths && names[0] === "chainyard" ? [bareSearchOf(servers[0].folder)] : [];
  const times = await timeSearches([...servers.map((server) => (query) => search(server, query)), ...bare]);
  for (const [at, server] of servers.entries()) {
    Object.assign(figures[at], {
      "search p50, ms": median(times[at]),
      "search p95, ms": percentile(times[at], 0.95),
      "search mean, ms": sum(times[at]) / questions.length,
      ...(at === 0 && bare.length > 0 && { "search over bare FTS5": sum(times[0]) / sum(times.at(-1)) }),
      ...(truths && { "recall of the ten nearest": await measureRecall(server, truths) }),
      ...(await measurePauses(server)),
      "peak, MiB": inMiB(server.peakBytes()),
    });
    await server.stop();
  }
  return figures.map(asLists);
}

export default async function knowledge({ contestants, chunks }) {
  const model = await startModel();
  const names = stores.filter((name) => contestants.includes(name));
  for (const [mode, embedder] of Object.entries({ keyword: "none", hybrid: "vectors" })) {
    const [small, large] = [
      await compareStores(names, model, embedder, chunks / 10),
      await compareStores(names, model, embedder, chunks),
    ];
    const columns = names.flatMap((name, at) => [
      [`${name}, ${chunks / 10}`, small[at]],
      [`${name}, ${chunks}`, large[at]],
    ]);
    report(`knowledge-${mode}`, Object.fromEntries(columns));
    const over = (figures, base) => [figures["search mean, ms"][0] / base["search mean, ms"][0]];
    for (const [at, name] of names.entries()) {
      judge(`${mode} on ${name}, ten times the passages`, over(large[at], small[at]), { atMost: 8 });
      const { "recall of the ten nearest": recall, "search over bare FTS5": overBare } = large[at];
      if (recall) judge(`recall on ${name}`, recall, { atLeast: 0.95 });
      if (overBare) judge("keyword search over bare FTS5", overBare, { atMost: 2 });
    }
    if (names.length === 2) judge(`${mode} on PostgreSQL over SQLite`, over(large[1], large[0]), { atMost: 2 });
  }
  for (const name of names) {
    const server = await startFreshBase(name, model, "none");
    const figures = { ...(await measureLargeDocument(server)), "peak, MiB": inMiB(server.peakBytes()) };
    report(`32-MiB-document-${name}`, { [name]: asLists(figures) });
    await server.stop();
  }
  await model.stop();
}
