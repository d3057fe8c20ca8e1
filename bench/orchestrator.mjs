// A plan of eight independent 200 ms tools beside a plan of one, and a warm `code` call beside a `transform`.
import { startContestant, startModel } from "./harness/contestants.mjs";
import { inRounds } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios, timed } from "./harness/statistics.mjs";

const callsInARun = 200;
const steps = {
  transform: { type: "transform", output: { output: "{{ input + 1 }}" } },
  code: { type: "code", inputs: { input: {} }, source: "inputs.input + 1" },
};

/** Stores the spec, and gives a function that runs it and has `isRight` look at its outputs. */
async function runnerOf(server, name, spec, input, isRight) {
  await server.send("PUT", `/v1/chains/${name}`, spec);
  const run = async () => {
    const { outputs } = await server.send("POST", `/v1/chains/${name}/runs`, { inputs: { input } });
    if (!isRight(outputs)) throw new Error(`${name} gave ${JSON.stringify(outputs)}.`);
  };
  for (let warming = 0; warming < 5; warming++) await run();
  return run;
}

async function comparePlans(server, model, rounds) {
  const tools = { wait: { type: "http", url: `${model.url}/slow-tool?item={{item}}` } };
  const spec = { type: "orchestrator", model: "planner", planner: "plan", tools };
  const planOf = (count) =>
    runnerOf(server, "plan", spec, count, ({ actions }) => actions.filter(({ outputs }) => outputs).length === count);
  const plans = { one: await planOf(1), eight: await planOf(8) };
  const results = await inRounds(Object.keys(plans), rounds, async (name) => ({ ms: await timed(plans[name]) }));
  report("tools-in-a-plan", results, "one");
  judge("eight tools over one", ratios(results.eight.ms, results.one.ms), { atMost: 1.3 });
}

async function compareSteps(server, rounds) {
  const pipelineOf = (kind, length) => {
    const spec = { type: "pipeline", steps: Array(length).fill(steps[kind]) };
    return runnerOf(server, `${kind}-${length}`, spec, 0, ({ output }) => output === length);
  };
  const pipelines = {};
  for (const kind in steps) pipelines[kind] = [await pipelineOf(kind, 1), await pipelineOf(kind, 1 + callsInARun)];
  const results = await inRounds(Object.keys(steps), rounds, async (kind) => {
    // The difference between the two leaves out what a request costs.
    const [short, long] = pipelines[kind];
    return { ms: ((await timed(long)) - (await timed(short))) / callsInARun };
  });
  report("warm-call", results, "transform");
}

export default async function orchestrator({ rounds }) {
  const model = await startModel();
  const server = await startContestant("chainyard", model);
  await comparePlans(server, model, 5 * rounds);
  await compareSteps(server, 5 * rounds);
  for (const each of [server, model]) await each.stop();
}
