// The time that POST /v1/check takes for each step of a spec, at three sizes. It is level where checking is linear.
import { startContestant, startModel } from "./harness/contestants.mjs";
import { inRounds } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios, timed } from "./harness/statistics.mjs";
import { listOf } from "./harness/text.mjs";

const sizes = [80, 800, 8000];
const llm = (index) => ({ type: "llm", prompt: `Step ${index}: {{input}}` });
const named = (count) => Object.fromEntries(listOf(count, (index) => [`branch${index}`, llm(index)]));
const handingOn = (index) => ({ type: "transform", output: { [`value${index + 1}`]: `{{value${index}}}` } });

const shapes = {
  pipeline: (steps) => ({ type: "pipeline", steps: listOf(steps, llm) }),
  "pipeline of new names": (steps) => ({ type: "pipeline", steps: listOf(steps, handingOn) }),
  choice: (steps) => ({ type: "choice", choices: named(steps) }),
  "pipeline of parallels": (steps) => ({
    type: "pipeline",
    steps: listOf(steps / 10, () => ({ type: "parallel", branches: named(9) })),
  }),
};

/** Every size checks the same number of steps in all. */
async function microsecondsForAStep(server, shape, steps) {
  const spec = shapes[shape](steps);
  const total = sizes.at(-1);
  const elapsed = await timed(async () => {
    for (let checked = 0; checked < total; checked += steps) {
      const { valid, errors } = await server.send("POST", "/v1/check", spec);
      if (!valid) throw new Error(`The ${shape} is not valid: ${errors[0].message}`);
    }
  });
  return (elapsed * 1000) / total;
}

export default async function check({ rounds }) {
  const model = await startModel();
  const server = await startContestant("chainyard", model);
  const measure = async (size) => {
    const figures = {};
    for (const shape of Object.keys(shapes))
      figures[`${shape}, µs a step`] = await microsecondsForAStep(server, shape, Number(size));
    return figures;
  };
  await measure(sizes[1]);
  const results = await inRounds(sizes.map(String), rounds, measure);
  report("check", results, String(sizes[0]));
  for (const [figure, smallest] of Object.entries(results[sizes[0]]))
    judge(`${figure}, largest over smallest`, ratios(results[sizes.at(-1)][figure], smallest), { atMost: 2 });
  for (const each of [server, model]) await each.stop();
}
