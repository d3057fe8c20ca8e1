// Background runs: how soon one starts, what a long queue costs other callers, and what a second replica adds.
import { setTimeout as sleep } from "node:timers/promises";
import { prepareContestant, startContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { inMiB, median, percentile, ratios } from "./harness/statistics.mjs";

const queueLength = 5000;
const inline = (model, response_mode) => ({
  chain: { type: "llm", model },
  inputs: { input: "Hello." },
  response_mode,
});
const submit = (server, model) => server.send("POST", "/v1/runs", inline(model, "background"));
const enqueue = (server, requests) =>
  load(
    server,
    Array(32).fill(() => submit(server, "held")),
    { requests },
  );

/** From the request to the model's call, which the model times by the machine's clock. */
async function startDelays(server) {
  const delays = [];
  while (delays.length < 50) {
    await sleep(150);
    const sentAt = performance.timeOrigin + performance.now();
    const { id } = await submit(server, "clock");
    await sleep(60);
    delays.push((await server.send("GET", `/v1/runs/${id}?wait_ms=10000`)).text - sentAt);
  }
  return delays.slice(10);
}

async function chatMs(server, model, requests) {
  await server.send("PUT", `/v1/chains/${model}`, { type: "llm", model });
  const chat = () => server.send("POST", `/v1/chains/${model}/chat`, { message: "Hello." });
  await load(server, [chat], { requests: requests / 2 });
  return median((await load(server, [chat], { requests })).latencies);
}

async function measureQueue(name, model) {
  const server = await startContestant(name, model, { probe: "heap" });
  const delays = await startDelays(server);
  const idle = { instant: await chatMs(server, "brief", 400), slow: await chatMs(server, "leisurely", 10) };
  await model.send("POST", "/close-gate");
  await enqueue(server, queueLength / 10);
  const heapWithATenth = await server.liveBytes();
  await enqueue(server, queueLength - queueLength / 10);
  const heap = await server.liveBytes();
  const waiting = await chatMs(server, "brief", 400);
  await model.send("POST", "/open-gate");
  const working = await chatMs(server, "leisurely", 10);
  await server.stop();
  return {
    "start p50, ms": median(delays),
    "start p95, ms": percentile(delays, 0.95),
    "live heap with 500 queued, MiB": inMiB(heapWithATenth),
    "live heap with 5,000 queued, MiB": inMiB(heap),
    "chat on an instant model while 5,000 wait, over idle": waiting / idle.instant,
    "chat on a 200 ms model while they are worked off, over idle": working / idle.slow,
  };
}

async function runsPerSecond(count, model) {
  const seconds = 5;
  const { start } = await prepareContestant("chainyard-postgres", model, { limits: { background_runs: 8 } });
  const replicas = await Promise.all(Array.from({ length: count }, () => start()));
  await model.send("POST", "/close-gate");
  await enqueue(replicas[0], 800);
  await model.send("POST", "/open-gate");
  await sleep(2000);
  const before = await model.send("GET", "/answers");
  await sleep(seconds * 1000);
  const finished = (await model.send("GET", "/answers")) - before;
  await Promise.all(replicas.map((replica) => replica.stop()));
  return { "runs a second": finished / seconds };
}

export default async function background({ contestants }) {
  const model = await startModel();
  const ours = contestants.filter((name) => stores.includes(name));
  const results = await inRounds(ours, 1, (name) => measureQueue(name, model));
  report("background", results);
  for (const [name, figures] of Object.entries(results)) {
    const [start, , short, long, waiting, working] = Object.values(figures);
    judge(`${name}: the start, over 50 ms`, ratios(start, [50]), { atMost: 1 });
    judge(`${name}: the heap at ten times the queue`, ratios(long, short), { atMost: 1.1 });
    judge(`${name}: a chat while the queue waits`, waiting, { atMost: 2 });
    judge(`${name}: a chat while it is worked off`, working, { atMost: 2 });
  }
  if (ours.includes("chainyard-postgres")) {
    const replicas = await inRounds([1, 2], 1, (count) => runsPerSecond(count, model));
    report("replicas", replicas, "1");
    judge("two replicas over one", ratios(replicas[2]["runs a second"], replicas[1]["runs a second"]), {
      atLeast: 1.7,
    });
  }
  await model.stop();
}
