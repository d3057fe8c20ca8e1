// What optimising gains on the configured model, on cases that it never saw, and what several attempts gain over one.
// The data folder has tables of `input` and `expected`: *-intents.csv of messages, and *-problems.csv of word problems.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { estimateDifference, estimateScore, sampleOf } from "../dist/src/service/batches/intervals.js";
import { splitCases } from "../dist/src/service/optimizations/split-cases.js";
import { apiKey } from "./harness/client.mjs";
import { scratchFolder } from "./harness/scratch.mjs";
import { startServer } from "./harness/start-server.mjs";

const seed = 0;
const leastGain = 0.2;

const secondsOf = (job) => (Date.parse(job.finished_at) - Date.parse(job.created_at)) / 1000;
const interval = ({ mean, low, high }) => `${mean.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
const differenceOf = (a, b) => estimateDifference(sampleOf(a.scores.map((score, index) => score - b.scores[index])));

function casesIn(folder, ending) {
  const name = readdirSync(folder).find((file) => file.endsWith(ending));
  if (!name) throw new Error(`${folder} has no file that ends in ${ending}.`);
  const rows = parse(readFileSync(join(folder, name)), { columns: true });
  return rows.map(({ input, expected }, index) => ({ id: `${index + 1}`, inputs: { input }, expected }));
}

async function finish(server, path, request) {
  let job = await server.send("POST", path, request);
  while (!job.finished_at) job = await server.send("GET", `${path}/${job.id}?wait_ms=25000`);
  if (job.error) throw new Error(job.error.message);
  return job;
}

async function measured(server, id) {
  const batch = await server.send("GET", `/v1/batches/${id}`);
  const { data } = await server.send("GET", `/v1/batches/${id}/results?limit=1000`);
  const { model_calls: calls, input_tokens = 0, output_tokens = 0 } = batch.usage;
  const scores = data.map((result) => result.scores.match?.score ?? 0);
  return {
    scores,
    failed: batch.counts.failed,
    calls,
    tokens: input_tokens + output_tokens,
    seconds: secondsOf(batch),
  };
}

function print(title, rows) {
  console.log(`\n| ${title} | Accuracy | Cases | Failed | Calls a case | Tokens a case | Seconds a case |`);
  console.log(`${"| --- ".repeat(7)}|`);
  for (const [name, { scores, failed, calls, tokens, seconds }] of Object.entries(rows)) {
    const each = [calls, tokens, seconds].map((amount) => Number((amount / scores.length).toPrecision(3)));
    console.log(`| ${[name, interval(estimateScore(sampleOf(scores))), scores.length, failed, ...each].join(" | ")} |`);
  }
}

function check(what, holds) {
  console.log(`${holds ? "met" : "MISSED"}: ${what}`);
  if (!holds) process.exitCode = 1;
}

function routerFor(cases) {
  const labels = [...new Set(cases.map(({ expected }) => expected))].sort();
  const choices = labels.map((label) => [label, { type: "transform", output: { output: label } }]);
  return { type: "choice", temperature: 0, choices: Object.fromEntries(choices) };
}

async function optimize(server, title, chain, cases, { calls, method, teacher }) {
  await server.send("PUT", "/v1/datasets/intents", cases);
  const search = { budget: { max_model_calls: calls }, methods: method && [method], teacher, seed };
  // One case at a time, as DSPy runs them, so that the seconds are those of one answer.
  const job = await finish(server, "/v1/optimizations", { chain, dataset: "intents", ...search, concurrency: 1 });
  const [before, after] = [await measured(server, job.before.batch_id), await measured(server, job.after.batch_id)];
  print(title, { before, after });
  const spent = `${job.usage.model_calls} calls in ${secondsOf(job)} s`;
  console.log(`gain ${interval(differenceOf(after, before))}, for ${spent}`);
  console.table(job.trials);
  console.log(JSON.stringify(job.spec, (key, value) => (key === "choices" ? undefined : value)));
  for (const { message } of job.warnings ?? []) console.log(`warning: ${message}`);
  return { job, before, after };
}

/** DSPy gets the same cases for the same purposes, and the same calls less those of the two measurements. */
async function runDspy(cases, { before, trials }, { calls, dspy }) {
  const rows = () => cases.map((one) => ({ data: JSON.stringify(one), user_id: null }));
  const { training, validation, heldOut } = await splitCases(rows, { scorers: [], inputNames: ["input"], seed });
  const input = JSON.stringify({
    training,
    validation: validation.slice(0, trials[0].cases),
    held_out: heldOut.slice(0, before.count),
    calls: calls - 2 * before.count,
  });
  const script = join(import.meta.dirname, "contestants/dspy_router.py");
  return JSON.parse(execFileSync(dspy, [script], { input, stdio: ["pipe", "pipe", "inherit"] }));
}

const parts = {
  async router(server, options) {
    const cases = casesIn(options.data, "-intents.csv");
    const { job, before, after } = await optimize(server, "Router", routerFor(cases), cases, options);
    check(`a gain of at least ${leastGain}`, differenceOf(after, before).mean >= leastGain);
    if (!options.dspy) return;
    const peer = await runDspy(cases, job, options);
    print(`DSPy ${peer.version}, ${peer.search_calls} calls to search`, { after: peer.after });
    const lead = differenceOf(after, peer.after);
    check(`no worse than DSPy, with a lead of ${interval(lead)}`, lead.mean >= 0);
  },

  async pipeline(server, options) {
    const cases = casesIn(options.data, "-intents.csv");
    const system = "Say in a few words what the customer's message is about. Do not answer it.";
    const topic = { type: "llm", name: "topic", system, temperature: 0, max_tokens: 12 };
    const chain = { type: "pipeline", steps: [topic, { ...routerFor(cases), name: "route" }] };
    await optimize(server, "Pipeline", chain, cases, options);
  },

  /** A problem takes four calls: one alone, and three for the vote. */
  async comparison(server, { data, calls }) {
    const cases = casesIn(data, "-problems.csv").slice(0, calls / 4);
    const run = async (chain) => measured(server, (await finish(server, "/v1/batches", { chain, cases })).id);
    const one = await run({
      type: "llm",
      signature: "input -> rationale, answer: int",
      temperature: 0,
      max_tokens: 160,
    });
    const three = await run({
      type: "comparison",
      signature: "input -> answer: int",
      strategy: "vote",
      max_tokens: 160,
    });
    print("Word problems", { "one call": one, "a vote of three": three });
    console.log(`difference ${interval(differenceOf(three, one))}`);
  },
};

export default async function optimizing(options) {
  const server = await startServer([join(import.meta.dirname, "../dist/cli/main.js"), "serve"], {
    env: { ...process.env, CHAINYARD_API_KEY: apiKey, DATABASE_URL: undefined, LOG_LEVEL: "warn" },
    cwd: scratchFolder(),
  });
  for (const name of options.parts) await parts[name](server, options);
  await server.stop();
}
