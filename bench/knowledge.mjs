// Ingest and search at two sizes, by keyword and hybrid, and one 32 MiB document, each on a fresh service.
import { join } from "node:path";
import Libsql from "libsql";
import { queryTerms } from "../dist/src/connectors/search/terms.js";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { judge, report } from "./harness/report.mjs";
import { inMiB, median, percentile, timed } from "./harness/statistics.mjs";
import { listOf, paragraphs, words } from "./harness/text.mjs";
import { streamRun } from "./harness/workloads.mjs";

const chunksInADocument = 100;
const questions = listOf(200, (index) => words(2 + (index % 5)));
const sum = (values) => values.reduce((total, value) => total + value);

const put = (server, id, text) => server.send("PUT", `/v1/knowledge/bench/documents/${id}`, text, "text/plain");
const search = (server, query) => server.send("POST", "/v1/knowledge/bench/search", { query, top_k: 5 });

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

async function measureIngest(server, chunks) {
  const documents = chunks / chunksInADocument;
  let [spentMs, peakAtATenth] = [0, 0];
  for (let index = 0; index < documents; index++) {
    const text = paragraphs(chunksInADocument);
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
    const terms = queryTerms(question).map((term) => `${term}_1`);
    return query.all([terms.join(" OR ")]);
  };
}

async function measureSearch(server, bareSearch) {
  for (const question of questions) await Promise.all([search(server, question), bareSearch?.(question)]);
  const [ours, bare] = [[], []];
  for (const question of questions) {
    ours.push(await timed(() => search(server, question)));
    if (bareSearch) bare.push(await timed(() => bareSearch(question)));
  }
  const pauses = await pausesDuring("searches", server, async () => {
    for (let start = 0; start < questions.length; start += 4)
      await Promise.all(questions.slice(start, start + 4).map((question) => search(server, question)));
  });
  return {
    "search p50, ms": median(ours),
    "search p95, ms": percentile(ours, 0.95),
    ...(bareSearch && { "bare FTS5 p50, ms": median(bare), "search over bare FTS5": sum(ours) / sum(bare) }),
    ...pauses,
  };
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

/** Gives each figure as a list of one, which is how a report takes it. */
async function onAFreshBase(name, model, embedding_model, measure) {
  const { start, folder } = await prepareContestant(name, model);
  const server = await start();
  await server.send("PUT", "/v1/knowledge/bench", { embedding_model });
  const figures = { ...(await measure(server, folder)), "peak, MiB": inMiB(server.peakBytes()) };
  await server.stop();
  return Object.fromEntries(Object.entries(figures).map(([figure, value]) => [figure, [value]]));
}

export default async function knowledge({ contestants }) {
  const model = await startModel();
  for (const name of contestants.filter((each) => stores.includes(each))) {
    const results = {};
    for (const [mode, embedder] of Object.entries({ keyword: "none", hybrid: "vectors" })) {
      const isCompared = name === "chainyard" && mode === "keyword";
      for (const chunks of [10_000, 100_000]) {
        results[`${mode}, ${chunks}`] = await onAFreshBase(name, model, embedder, async (server, folder) => ({
          ...(await measureIngest(server, chunks)),
          ...(await measureSearch(server, isCompared ? bareSearchOf(folder) : undefined)),
        }));
      }
    }
    report(`knowledge-${name}`, results);
    const overBare = results["keyword, 100000"]["search over bare FTS5"];
    if (overBare) judge("keyword search over bare FTS5", overBare, { atMost: 2 });
    report(`32-MiB-document-${name}`, { [name]: await onAFreshBase(name, model, "none", measureLargeDocument) });
  }
  await model.stop();
}
