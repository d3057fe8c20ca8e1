// Batches: the CPU of a case beside a background run's, how busy a provider is kept, and memory as a batch grows.
import { startContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { slowMs } from "./harness/replies.mjs";
import { judge, report } from "./harness/report.mjs";
import { inMiB, ratios, timed } from "./harness/statistics.mjs";

const caseCount = 1000;
const allowedCalls = 16;
const chain = "brief";

async function putCases(server, count) {
  const rows = Array.from({ length: count }, (_, n) => `Question ${n},Fine.\n`);
  await server.send("PUT", `/v1/datasets/of-${count}`, `input,expected\n${rows.join("")}`, "text/csv");
  return `of-${count}`;
}

/** `look` is called about once a second while it runs. */
async function runBatch(server, request, look) {
  let batch = await server.send("POST", "/v1/batches", request);
  while (!batch.finished_at) {
    await look?.(batch);
    batch = await server.send("GET", `/v1/batches/${batch.id}?wait_ms=1000`);
  }
  if (batch.scores.match.mean !== 1) throw new Error(`The batch went wrong: ${JSON.stringify(batch)}`);
}

/** The runs are submitted and never read, which is the least that a caller can do. */
async function runInBackground(server) {
  let last;
  const submit = async () => {
    last = await server.send("POST", `/v1/chains/${chain}/runs`, {
      inputs: { input: "Question" },
      response_mode: "background",
    });
  };
  await load(server, Array(32).fill(submit), { requests: caseCount });
  await server.send("GET", `/v1/runs/${last.id}?wait_ms=60000`);
}

async function cpuMsOfOne(server, work) {
  const used = () => server.cpuMs() + (server.databaseCpuMs?.() ?? 0);
  const before = used();
  await work();
  return (used() - before) / caseCount;
}

async function measureCpu(name, model, rounds) {
  const server = await startContestant(name, model);
  await server.send("PUT", `/v1/chains/${chain}`, { type: "llm", model: "brief" });
  const dataset = await putCases(server, caseCount);
  const ways = {
    "background run": () => runInBackground(server),
    "scored case": () => runBatch(server, { chain, dataset }),
  };
  for (const warmUp of Object.values(ways)) await warmUp();
  const results = await inRounds(Object.keys(ways), rounds, async (way) => ({
    "CPU, ms": await cpuMsOfOne(server, ways[way]),
  }));
  await server.stop();
  report(`batches, ${name}`, results, "background run");
  judge(
    `${name}: a case over a background run`,
    ratios(results["scored case"]["CPU, ms"], results["background run"]["CPU, ms"]),
    { atMost: 1.5 },
  );
}

async function measureUse(name, model) {
  const providers = { default: { base_url: `${model.url}/v1`, max_concurrency: allowedCalls } };
  const server = await startContestant(name, model, { providers });
  const count = 30 * allowedCalls;
  const dataset = await putCases(server, count);
  const elapsedMs = await timed(() => runBatch(server, { chain: { type: "llm", model: "leisurely" }, dataset }));
  await server.stop();
  judge(
    `${name}: the use of a provider's ${allowedCalls} calls at once`,
    [(count * slowMs) / allowedCalls / elapsedMs],
    { atLeast: 0.9, atMost: 1 },
  );
}

async function measureMemory(name, model) {
  const server = await startContestant(name, model, { probe: "heap" });
  await server.send("PUT", `/v1/chains/${chain}`, { type: "llm", model: "brief" });
  const results = {};
  // The first is a warm-up, and is overwritten.
  for (const count of [caseCount, caseCount, 100 * caseCount]) {
    const heaps = [];
    let nextLook = 0;
    await runBatch(server, { chain, dataset: await putCases(server, count) }, async ({ counts }) => {
      if (counts.succeeded < nextLook) return;
      nextLook += count / 10;
      heaps.push(await server.liveBytes());
    });
    results[count] = {
      "largest live heap, MiB": [inMiB(Math.max(...heaps))],
      "resident at its end, MiB": [inMiB(server.residentBytes())],
    };
  }
  await server.stop();
  report(`batch memory, ${name}`, results, String(caseCount));
  const [small, large] = Object.values(results).map((figures) => figures["largest live heap, MiB"]);
  judge(`${name}: the heap at 100 times the cases`, ratios(large, small), { atMost: 1.2 });
}

export default async function batches({ contestants, rounds }) {
  const model = await startModel();
  for (const name of contestants.filter((each) => stores.includes(each))) {
    await measureCpu(name, model, rounds);
    await measureUse(name, model);
    // The memory is the same code's on either store.
    if (name === "chainyard") await measureMemory(name, model);
  }
  await model.stop();
}
