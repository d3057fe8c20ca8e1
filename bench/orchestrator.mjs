// A plan of eight independent 200 ms tools beside a plan of one, and a warm `code` call beside a `transform`.
// After a build: node bench/orchestrator.mjs. It fails if the eight take 1.3 times as long as the one.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createLogger } from "../dist/cli/logger.js";
import { readSettings } from "../dist/cli/read-settings.js";
import { startService } from "../dist/cli/start-service.js";

const toolMs = 200;
const mostRatio = 1.3;
const callsInARun = 50;

/** The tool, and a model that plans as many actions as the question says. */
async function answer(request) {
  if (request.method === "GET") return sleep(toolMs, { ok: true });
  const { messages, response_format } = await json(request);
  const length = Number(/\d+$/.exec(messages.at(-1).content));
  const actions = Array.from({ length }, (_, item) => ({ id: `a${item}`, tool: "wait", inputs: { item } }));
  const content = response_format ? JSON.stringify({ actions }) : "Done.";
  return { choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] };
}

const world = createServer(async (request, response) => {
  response.setHeader("content-type", "application/json").end(JSON.stringify(await answer(request)));
});
await once(world.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${world.address().port}`;
const folder = mkdtempSync(join(tmpdir(), "chainyard-bench-"));
const env = {
  OPENAI_BASE_URL: `http://${host}/v1`,
  CHAINYARD_MODEL: "scripted",
  CHAINYARD_ALLOW_HOSTS: host,
  LOG_LEVEL: "error",
};
const settings = { ...readSettings(env, folder), port: 0 };
const service = await startService(settings, createLogger(settings));

async function run(chain, input) {
  const response = await fetch(`${service.url}/v1/runs`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ chain, inputs: { input } }),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).outputs;
}

/** Each case's median time. The cases take turns, so that other load falls on all alike, and the first turns only warm up. */
async function medians(turns, ...cases) {
  const times = cases.map(() => []);
  for (let turn = -3; turn < turns; turn += 1) {
    for (const [index, work] of cases.entries()) {
      const start = performance.now();
      await work();
      if (turn >= 0) times[index].push(performance.now() - start);
    }
  }
  return times.map((all) => all.toSorted((a, b) => a - b)[turns >> 1]);
}

const planOf = (count) => async () => {
  const tools = { wait: { type: "http", url: `http://${host}/{{item}}` } };
  const { actions } = await run({ type: "orchestrator", planner: "plan", tools }, count);
  if (actions.filter(({ outputs }) => outputs).length !== count) throw new Error(JSON.stringify(actions));
};

const pipelineOf = (step, length) => async () => {
  const { output } = await run({ type: "pipeline", steps: Array(length).fill(step) }, 0);
  if (output !== length) throw new Error(`${length} steps counted to ${output}.`);
};

try {
  const [one, eight] = await medians(15, planOf(1), planOf(8));
  const ratio = eight / one;
  console.log(
    `One ${toolMs} ms tool: ${one.toFixed(0)} ms. Eight: ${eight.toFixed(0)} ms, ${ratio.toFixed(2)} times as long.`,
  );
  if (ratio >= mostRatio) process.exitCode = 1;

  const steps = [
    { type: "transform", output: { output: "{{ input + 1 }}" } },
    { type: "code", inputs: { input: {} }, source: "inputs.input + 1" },
  ];
  for (const step of steps) {
    // The difference between the two leaves out what a request costs.
    const [short, long] = await medians(31, pipelineOf(step, 1), pipelineOf(step, 1 + callsInARun));
    console.log(`A warm ${step.type} call: ${((long - short) / callsInARun).toFixed(3)} ms.`);
  }
} finally {
  await service.stop();
  world.close();
  rmSync(folder, { recursive: true });
}
