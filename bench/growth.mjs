// Whether time and memory grow faster than the job. After a build: node bench/growth.mjs [case ...] [--runs=200000]
// Each job is done at a usual size and at ten times that, each by a fresh service on SQLite, through its HTTP API.
// Time is the service's CPU time, and memory the rise of its peak. The case `runs` watches memory over many runs.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Pool } from "undici";

const MiB = 1024 * 1024;
/** Ten, with room for noise. A job that is quadratic comes out near a hundred. */
const mostRatio = 15;
/** A smaller rise is the garbage collector's whim, so a ratio is taken against at least this. */
const leastRiseMiB = 16;
const mostDriftMiB = 4;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const named = (count, make) => Object.fromEntries(times(count, (index) => [`n${index}`, make(index)]));
const prose = (words, from = 0) => times(words, (index) => `w${((from + index) * 7919) % 20_011}`).join(" ");
const gives = (output, more) => ({ type: "transform", output, ...more });
const llm = { type: "llm" };

/** Each round's spec differs, so that none is answered from a cache. */
const checking = (usual, specOf) => ({
  usual,
  prepare: (send, size) => async (round) => {
    const { valid, errors } = await send("POST", "/v1/check", { ...specOf(size), description: `${round}` });
    if (!valid) throw new Error(errors[0].message);
  },
});

const running = (usual, specOf, inputsOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/chains/job", specOf(size));
    const inputs = inputsOf(size);
    return () => send("POST", "/v1/chains/job/runs", { inputs });
  },
});

const chatting = (usual, windowOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/chains/job", { ...llm, memory: { window: windowOf(size) } });
    const turn = () => send("POST", "/v1/chains/job/chat", { message: prose(50), conversation_id: `c${size}` });
    for (let count = 0; count < size; count++) await turn();
    return turn;
  },
});

const reading = (usual, type, textOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/knowledge/job", { embedding_model: "none" });
    const text = textOf(size);
    return (round) => send("PUT", `/v1/knowledge/job/documents/d${size}-${round}`, text, type);
  },
});

const line = (size) => ({ type: "pipeline", steps: times(size, () => gives({ output: "{{input}}" })) });
const widening = (size) => ({
  type: "pipeline",
  steps: times(size, (index) =>
    gives({ [`o${index}`]: index ? `{{steps.s0.o0}} {{size(o${index - 1})}}` : "x" }, { name: `s${index}` }),
  ),
});

const jobs = {
  "check: steps": checking(300, line),
  "check: steps with outputs of their own": checking(300, widening),
  "check: steps with inputs of their own": checking(300, (size) => ({
    type: "pipeline",
    steps: times(size, (index) => gives({ output: `{{i${index}}}` })),
  })),
  "check: choices": checking(100, (size) => ({
    type: "choice",
    choices: named(size, (index) => gives({ [`o${index}`]: `{{i${index}}}` })),
  })),
  "check: branches": checking(100, (size) => ({
    type: "parallel",
    branches: named(size, (index) => gives({ output: `{{i${index}}}` })),
  })),
  "check: placeholders": checking(300, (size) => ({
    ...llm,
    prompt: times(size, (index) => `{{i${index}}}`).join(" "),
  })),
  "run: steps": running(300, line, () => ({ input: "x" })),
  "run: steps with outputs of their own": running(300, widening, () => ({})),
  "input: text": running(
    50_000,
    () => llm,
    (size) => ({ input: prose(size) }),
  ),
  "input: items": running(
    300,
    (size) => ({ type: "map", over: "{{items}}", max_items: size, chain: gives({ output: "{{input.n}}" }) }),
    (size) => ({ items: times(size, (n) => ({ n })) }),
  ),
  "document: Markdown": reading(500, "text/markdown", (size) =>
    times(size, (at) => `## Part ${at}\n\n${prose(80, at * 80)}.`).join("\n\n"),
  ),
  "document: HTML": reading(
    500,
    "text/html",
    (size) => `<html><body>${times(size, (at) => `<p>${prose(80, at * 80)}.</p>`).join("")}</body></html>`,
  ),
  "document: CSV": reading(
    2000,
    "text/csv",
    (size) => `id,text\n${times(size, (at) => `${at},${prose(12, at * 12)}`).join("\n")}`,
  ),
  "history: kept": chatting(100, () => 10),
  "history: sent": chatting(50, (size) => size),
};

/** The child: the service, which reports its own use when asked. */
async function serve() {
  const { createLogger } = await import("../dist/cli/logger.js");
  const { readSettings } = await import("../dist/cli/read-settings.js");
  const { startService } = await import("../dist/cli/start-service.js");
  const settings = readSettings(process.env, process.cwd());
  const { url } = await startService(settings, createLogger(settings));
  process.on("disconnect", () => process.exit());
  process.on("message", (collect) => {
    if (collect) globalThis.gc();
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const { rss, heapUsed, external } = process.memoryUsage();
    process.send({
      ms: (userCPUTime + systemCPUTime) / 1000,
      peak: maxRSS / 1024,
      rss: rss / MiB,
      kept: (heapUsed + external) / MiB,
    });
  });
  process.send(url);
}

async function withService(modelUrl, use) {
  const folder = mkdtempSync(join(tmpdir(), "chainyard-growth-"));
  const env = { PORT: "0", LOG_LEVEL: "error", OPENAI_BASE_URL: modelUrl, CHAINYARD_MODEL: "bench" };
  const child = fork(import.meta.filename, [], { cwd: folder, env, execArgv: ["--expose-gc"] });
  const exited = once(child, "exit");
  const died = exited.then(() => Promise.reject(new Error("The service has stopped.")));
  const reply = async () => (await Promise.race([once(child, "message"), died]))[0];
  try {
    const pool = new Pool(await reply());
    async function send(method, path, body, type = "application/json") {
      const sent = typeof body === "string" ? body : JSON.stringify(body);
      const response = await pool.request({ method, path, body: sent, headers: { "content-type": type } });
      const answer = await response.body.json();
      if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.detail}`);
      return answer;
    }
    const usage = (collect) => child.send(collect) && reply();
    return await use(send, usage).finally(() => pool.destroy());
  } finally {
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The least time of three rounds, after a tenth of the usual job has loaded the code. */
async function measure({ usual, prepare }, size, send, usage) {
  await (await prepare(send, usual / 10))(0);
  const job = await prepare(send, size);
  const before = await usage(true);
  let ms = Number.POSITIVE_INFINITY;
  for (let round = 1; round <= 3; round++) {
    const start = await usage(false);
    await job(round);
    ms = Math.min(ms, (await usage(false)).ms - start.ms);
  }
  return { ms, rise: (await usage(false)).peak - before.peak };
}

async function grows(name, job, modelUrl) {
  const at = (size) => withService(modelUrl, (send, usage) => measure(job, size, send, usage));
  const [small, large] = [await at(job.usual), await at(job.usual * 10)];
  const [time, memory] = [large.ms / small.ms, large.rise / Math.max(small.rise, leastRiseMiB)];
  const isFine = time <= mostRatio && memory <= mostRatio;
  const pair = (field, unit) => `${small[field].toFixed(0)} → ${large[field].toFixed(0)} ${unit}`.padEnd(18);
  console.log(
    `${isFine ? "ok  " : "FAIL"} ${`${name} (${job.usual})`.padEnd(46)} ${pair("ms", "ms")} ×${time.toFixed(1).padEnd(6)} ${pair("rise", "MiB")}`,
  );
  return isFine;
}

/** Runs of every mode, with names, users and specs that never repeat, so that anything kept for each one shows. */
async function staysFlat(total, send, usage) {
  await send("PUT", "/v1/chains/job", llm);
  const inputs = { input: "Hello" };
  const plain = (more) => send("POST", "/v1/chains/job/runs", { inputs, ...more });
  const others = [
    (count) => send("POST", "/v1/chains/job/chat", { message: "Hello", user: `u${count}` }),
    (count) => send("POST", "/v1/runs", { chain: { ...llm, model: `m${count}` }, inputs }),
    async () => send("GET", `/v1/runs/${(await plain({ response_mode: "background" })).id}?wait_ms=25000`),
  ];
  let count = 0;
  const readings = [];
  for (let tenth = 1; tenth <= 10; tenth++) {
    const caller = async () => {
      while (count < (total * tenth) / 10) await (others[count % 50] ?? (() => plain()))(count++);
    };
    await Promise.all(times(32, caller));
    readings.push(await usage(true));
    const { kept, rss } = readings.at(-1);
    console.log(`     after ${count} runs: ${kept.toFixed(1)} MiB kept by JavaScript, ${rss.toFixed(0)} MiB resident`);
  }
  // Caches fill in the first half.
  const [half, end] = [readings[4], readings[9]];
  const isFine = end.kept - half.kept <= mostDriftMiB && end.rss <= half.rss * 1.15;
  console.log(`${isFine ? "ok  " : "FAIL"} runs`);
  return isFine;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { runs: { type: "string", default: "200000" } },
  });
  const isWanted = (name) => positionals.length === 0 || positionals.some((start) => name.startsWith(start));
  const completion = JSON.stringify({ choices: [{ message: { content: prose(50) }, finish_reason: "stop" }] });
  const model = createServer((request, response) =>
    request.resume().on("end", () => response.writeHead(200, { "content-type": "application/json" }).end(completion)),
  );
  await once(model.listen(0, "127.0.0.1").unref(), "listening");
  const modelUrl = `http://127.0.0.1:${model.address().port}/v1`;
  const verdicts = [];
  for (const [name, job] of Object.entries(jobs)) {
    if (!isWanted(name)) continue;
    verdicts.push(await grows(name, job, modelUrl).catch((error) => console.log(`FAIL ${name}: ${error.message}`)));
  }
  if (isWanted("runs"))
    verdicts.push(await withService(modelUrl, (send, usage) => staysFlat(Number(values.runs), send, usage)));
  process.exitCode = verdicts.length > 0 && verdicts.every(Boolean) ? 0 : 1;
}

await (process.send ? serve() : main());
