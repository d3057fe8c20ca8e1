// From spawning a server until it is ready and until it has answered a pipeline, and its memory when idle after that.
import { setTimeout as sleep } from "node:timers/promises";
import { prepareAll, startModel } from "./harness/contestants.mjs";
import { inRounds } from "./harness/load.mjs";
import { judgeAgainst, judgeChainyard, report } from "./harness/report.mjs";
import { inMiB } from "./harness/statistics.mjs";
import { workloads } from "./harness/workloads.mjs";

const idleMs = 500;

async function measureStart({ start }) {
  const server = await start();
  const ready = performance.now() - server.spawnedAt;
  await workloads.pipeline.callerOf(server)();
  const answered = performance.now() - server.spawnedAt;
  await sleep(idleMs);
  const resident = inMiB(server.residentBytes());
  await server.stop();
  return { "ready, ms": ready, "first answer, ms": answered, "idle memory, MiB": resident };
}

export default async function startUp(options) {
  const model = await startModel();
  const prepared = await prepareAll(options, model);
  const names = [...prepared.keys()];
  const results = await inRounds(names, 2 * options.rounds - 1, (name) => measureStart(prepared.get(name)));
  report("start-up", results, "floor");
  for (const figure of ["ready, ms", "idle memory, MiB"]) {
    judgeChainyard(results, figure, { ceiling: 2 });
    judgeAgainst(results, figure);
  }
  await model.stop();
}
