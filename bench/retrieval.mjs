// How well search ranks, and how well the nearest examples vote, on the labelled data in a folder.
// With CHAINYARD_EMBEDDING_MODEL set, each is measured with that model too.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { Chainyard } from "../dist/src/index.js";
import { startContestant, stores } from "./harness/contestants.mjs";
import { keptVectors, serveVectors } from "./harness/kept-vectors.mjs";
import { report } from "./harness/report.mjs";

const depth = 10;
const folds = 6;
const uploadsAtOnce = 4;
const confident = 0.8;
const corpusEnding = /-corpus\.jsonl(\.gz)?$/;

function readLines(path) {
  const text = String(path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path));
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A document ranks where its best passage does. */
function ndcgOf(passages, relevant) {
  const gain = (hits) => hits.slice(0, depth).reduce((sum, hit, at) => sum + (hit ? 1 / Math.log2(at + 2) : 0), 0);
  const documents = [...new Set(passages.map(({ document }) => document))];
  return gain(documents.map((id) => relevant.includes(id))) / gain(relevant.map(() => true));
}

async function measureSearch(server, embedding_model, corpus, queries) {
  const base = "/v1/knowledge/bench";
  await server.send("PUT", base, { embedding_model });
  const waiting = corpus.values();
  async function upload() {
    for (const { id, title, text } of waiting)
      await server.send("PUT", `${base}/documents/${encodeURIComponent(id)}`, `# ${title}\n\n${text}`, "text/markdown");
  }
  await Promise.all(Array.from({ length: uploadsAtOnce }, upload));
  let total = 0;
  for (const { text, relevant } of queries)
    total += ndcgOf((await server.send("POST", `${base}/search`, { query: text, top_k: 100 })).data, relevant);
  return total / queries.length;
}

/** Each message is routed by the messages of the other folds. */
async function measureVote(rows, env) {
  const chainyard = new Chainyard({ env, datasets: { messages: rows } });
  const choices = Object.fromEntries(
    rows.map(({ expected }) => [expected, { type: "transform", output: { output: "" } }]),
  );
  const counts = { right: 0, confident: 0, confidentAndRight: 0 };
  for (const [at, { input, expected }] of rows.entries()) {
    const except = rows.flatMap((_, other) => (other % folds === at % folds ? [`${other + 1}`] : []));
    const spec = { type: "choice", choices, by: "examples", examples: { dataset: "messages", except } };
    const isRight = (await chainyard.run(spec, { input })).outputs?.choice === expected;
    // With no model call allowed, the run fails unless the vote decides.
    const isConfident =
      (await chainyard.run({ ...spec, min_confidence: confident }, { input }, { budget: { max_model_calls: 0 } }))
        .status === "succeeded";
    counts.right += Number(isRight);
    counts.confident += Number(isConfident);
    counts.confidentAndRight += Number(isConfident && isRight);
  }
  await chainyard.close();
  return {
    accuracy: [counts.right / rows.length],
    [`decided at min_confidence ${confident}`]: [counts.confident / rows.length],
    "accuracy of those": [counts.confidentAndRight / counts.confident],
  };
}

export default async function retrieval({ contestants, data }) {
  const name = process.env.CHAINYARD_EMBEDDING_MODEL;
  const vectors = name ? keptVectors(name) : undefined;
  const model = await serveVectors((texts) => vectors.embed(texts));
  const modes = Object.entries({ keyword: "none", ...(name && { hybrid: "vectors" }) });
  const provider = {
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: "a-key-for-the-model",
    CHAINYARD_MODEL: "unused",
  };

  for (const file of readdirSync(data).filter((one) => one.endsWith(".csv"))) {
    const rows = parse(readFileSync(join(data, file)), { columns: true, bom: true, trim: true });
    const results = {};
    for (const [mode, embedder] of modes)
      results[mode] = await measureVote(rows, {
        ...provider,
        ...(embedder !== "none" && { CHAINYARD_EMBEDDING_MODEL: embedder }),
      });
    report(`vote-${file.replace(".csv", "")}`, results);
  }

  for (const file of readdirSync(data).filter((one) => corpusEnding.test(one))) {
    const title = file.replace(corpusEnding, "");
    const [corpus, queries] = [file, `${title}-queries.jsonl`].map((one) => readLines(join(data, one)));
    const results = {};
    for (const store of stores.filter((one) => contestants.includes(one))) {
      results[store] = {};
      for (const [mode, embedder] of modes) {
        const server = await startContestant(store, model);
        results[store][`nDCG@${depth}, ${mode}`] = [await measureSearch(server, embedder, corpus, queries)];
        await server.stop();
      }
    }
    report(`retrieval-${title}`, results);
  }
  model.stop();
  await vectors?.close();
}
