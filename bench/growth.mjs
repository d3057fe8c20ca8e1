// Whether time and memory grow faster than the job: each is done at a usual size and at ten times that.
import { startContestant, startModel } from "./harness/contestants.mjs";
import { jobs } from "./harness/growing-jobs.mjs";
import { judge, report } from "./harness/report.mjs";
import { inMiB, timed } from "./harness/statistics.mjs";

/** Ten, with room for noise. A job that is quadratic comes out near a hundred. */
const mostRatio = 15;
/** A smaller rise is the garbage collector's whim, so a ratio is taken against at least this. */
const leastRiseMiB = 16;

/** On a fresh service, after a tenth of the usual job has loaded the code: the best time, and the rise of its peak. */
async function measure({ usual, prepare }, size, model, rounds) {
  const server = await startContestant("chainyard", model);
  await (await prepare(server.send, usual / 10))(0);
  const job = await prepare(server.send, size);
  const peak = server.peakBytes();
  const times = [];
  while (times.length < rounds) times.push(await timed(() => job(times.length + 1)));
  const rise = inMiB(server.peakBytes() - peak);
  await server.stop();
  return { ms: Math.min(...times), rise };
}

export default async function growth({ rounds }) {
  const model = await startModel();
  const results = { ms: {}, "ms at ten times": {}, "rise, MiB": {}, "rise at ten times": {} };
  const worst = { time: 0, memory: 0 };
  for (const [name, job] of Object.entries(jobs)) {
    const usual = await measure(job, job.usual, model, rounds);
    const large = await measure(job, 10 * job.usual, model, rounds);
    const row = [usual.ms, large.ms, usual.rise, large.rise];
    for (const [index, column] of Object.values(results).entries()) column[`${name} (${job.usual})`] = [row[index]];
    worst.time = Math.max(worst.time, large.ms / usual.ms);
    worst.memory = Math.max(worst.memory, large.rise / Math.max(usual.rise, leastRiseMiB));
  }
  report("growth", results);
  for (const [what, ratio] of Object.entries(worst))
    judge(`the worst growth of ${what}`, [ratio], { atMost: mostRatio });
  await model.stop();
}
