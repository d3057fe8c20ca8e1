// Background runs: how soon one starts, what a second replica adds, and what a long queue costs other callers.
// After a build: node bench/background.mjs. With DATABASE_URL it measures new databases on that PostgreSQL server.
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const main = new URL("../dist/cli/main.js", import.meta.url);
const server = process.env.DATABASE_URL;
const modelMs = 200;
const queueLength = 5000;
/** Loaded into the service, so that it can be asked what memory it holds after a collection. */
const weigher = "data:text/javascript,process.on('message', () => (gc(), process.send(process.memoryUsage())))";

const rounded = (value) => Math.round(value * 100) / 100;
const percentile = (values, share) => rounded(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]);

function report(name, figures, isMet) {
  console.log(`${isMet ? "met   " : "MISSED"} ${name}: ${JSON.stringify(figures)}`);
  if (!isMet) process.exitCode = 1;
}

/** Answers a prompt in `modelMs`, but "now" at once, and "queued" only once `gate` is open. */
const model = Object.assign(new EventEmitter(), { gate: undefined });
const modelServer = createServer(async (request, response) => {
  const { messages, stream } = await json(request).catch(() => ({ messages: [] }));
  const prompt = messages.at(-1)?.content;
  model.emit("call");
  if (prompt === "queued") await model.gate;
  if (prompt !== "now") await sleep(modelMs);
  const body = JSON.stringify({
    choices: [{ index: 0, [stream ? "delta" : "message"]: { content: "Fine." }, finish_reason: "stop" }],
  });
  response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
  model.emit("answer");
});
await once(modelServer.listen(0, "127.0.0.1"), "listening");

async function administer(sql) {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

async function connectTo(child) {
  const url = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error("The service did not start.")));
    createInterface({ input: child.stdout }).on("line", (line) => {
      const [, address] = /Chainyard is at (http[^"]+)/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });
  async function send(method, path, body) {
    const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(url + path, request);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  await send("PUT", "/v1/chains/bench", { type: "llm" });
  return {
    submit: (input) => send("POST", "/v1/chains/bench/runs", { inputs: { input }, response_mode: "background" }),
    chat: (message) => send("POST", "/v1/chains/bench/chat", { message }),
    async megabytes() {
      child.send("weigh");
      const [{ heapUsed, external, rss }] = await once(child, "message");
      return { held: rounded((heapUsed + external) / 2 ** 20), resident: Math.round(rss / 2 ** 20) };
    },
  };
}

/** Gives `measure` this many replicas on a new store. */
async function withReplicas(count, limits, measure) {
  const cwd = mkdtempSync(join(tmpdir(), "chainyard-bench-"));
  const name = `chainyard_bench_${randomUUID().slice(0, 8)}`;
  writeFileSync(join(cwd, "chainyard.yaml"), JSON.stringify({ limits }));
  if (server) await administer(`create database ${name}`);
  const env = {
    PORT: "0",
    OPENAI_BASE_URL: `http://127.0.0.1:${modelServer.address().port}/v1`,
    CHAINYARD_MODEL: "scripted",
    DATABASE_URL: server && Object.assign(new URL(server), { pathname: name }).href,
  };
  const options = { cwd, env, execArgv: ["--expose-gc", "--import", weigher], stdio: ["ignore", "pipe", 2, "ipc"] };
  const children = Array.from({ length: count }, () => fork(main, ["serve"], options));
  try {
    return await measure(...(await Promise.all(children.map(connectTo))));
  } finally {
    await Promise.all(children.map((child) => child.kill("SIGKILL") && once(child, "exit")));
    if (server) await administer(`drop database ${name} with (force)`);
    rmSync(cwd, { recursive: true });
  }
}

async function fillQueue(replica, count) {
  let left = count;
  const submit = async () => {
    while (left-- > 0) await replica.submit("queued");
  };
  await Promise.all(Array.from({ length: 32 }, submit));
}

/** Holds the queued runs' model calls, and gives the function that lets them go. */
function closeGate() {
  let open;
  model.gate = new Promise((resolve) => {
    open = resolve;
  });
  return open;
}

/** The times that `work` takes, one after another, after some that warm the process up. */
async function timesOf(count, work, pauseMs = 0) {
  const times = [];
  for (let index = -count / 5; index < count; index += 1) {
    const start = performance.now();
    await work();
    if (index >= 0) times.push(performance.now() - start);
    await sleep(pauseMs);
  }
  return times;
}

await withReplicas(1, {}, async (replica) => {
  const times = await timesOf(50, () => Promise.all([once(model, "call"), replica.submit("now")]), 150);
  const figures = { median_ms: percentile(times, 0.5), p95_ms: percentile(times, 0.95) };
  report("from the request to the model's call, on an idle service (50 ms)", figures, figures.median_ms <= 50);
});

if (server) {
  const seconds = 6;
  const finishedBy = (count) =>
    withReplicas(count, { background_runs: 8 }, async (replica) => {
      const open = closeGate();
      await fillQueue(replica, 800);
      open();
      await sleep(2000);
      let finished = 0;
      model.on("answer", () => finished++);
      await sleep(seconds * 1000);
      model.removeAllListeners("answer");
      return finished;
    });
  const [one, two] = [await finishedBy(1), await finishedBy(2)];
  report(
    `runs in ${seconds} s, 8 at a time on each replica (1.7x)`,
    { one, two, ratio: rounded(two / one) },
    two >= 1.7 * one,
  );
}

await withReplicas(1, {}, async (replica) => {
  const chatMs = async (count, message) => percentile(await timesOf(count, () => replica.chat(message)), 0.5);
  const compare = (name, idle_ms, queued_ms) =>
    report(`${name} (2x)`, { idle_ms, queued_ms, ratio: rounded(queued_ms / idle_ms) }, queued_ms < 2 * idle_ms);
  const idle = { quick: await chatMs(300, "now"), slow: await chatMs(20, "slow") };
  const open = closeGate();
  await fillQueue(replica, queueLength / 10);
  const short = await replica.megabytes();
  await fillQueue(replica, queueLength - queueLength / 10);
  const long = await replica.megabytes();
  report("megabytes with 500 and 5,000 runs queued (+10%)", { short, long }, long.held < 1.1 * short.held);
  compare("a chat with an instant model, while 5,000 runs wait", idle.quick, await chatMs(300, "now"));
  open();
  compare(`a chat with a ${modelMs} ms model, while they are worked off`, idle.slow, await chatMs(20, "slow"));
});

modelServer.closeAllConnections();
modelServer.close();
