// What a request costs each contestant: CPU and throughput under load, then latency for a lone caller.
import { prepareAll, startModel } from "./harness/contestants.mjs";
import { callersOf, inRounds, load, warmUp } from "./harness/load.mjs";
import { judgeAgainst, judgeChainyard, report } from "./harness/report.mjs";
import { median, percentile } from "./harness/statistics.mjs";
import { directCallerOf, workloads } from "./harness/workloads.mjs";

const cpuTargets = {
  pipeline: { ceiling: 2, lead: 3 },
  burst: { ceiling: 1.3, lead: 8 },
  paced: { ceiling: 1.15, lead: 2.5 },
  choice: { ceiling: 2.5 },
  chat: { ceiling: 3 },
  orchestrator: { ceiling: 2.5 },
  native: { ceiling: 2.5 },
};
const firstTokenTarget = { ceiling: 2 };

const loneCaller = { seconds: 0.5, requests: 100 };

function latencyOf({ cpuMs, latencies, firstTokens }, direct) {
  return {
    "lone caller: CPU, ms": cpuMs,
    "lone caller: added p50, ms": median(latencies) - direct,
    "lone caller: added p99, ms": percentile(latencies, 0.99) - direct,
    "first token, ms": median(firstTokens),
  };
}

async function compare(workloadName, servers, model, { rounds, seconds }) {
  const workload = workloads[workloadName];
  const callers = new Map([...servers.values()].map((server) => [server, callersOf(server, workload)]));
  await warmUp(callers, workload);
  const direct = await load(model, [directCallerOf(model, workloadName)], { seconds: 0.5 });

  return inRounds([...servers.keys()], rounds, async (name) => {
    const server = servers.get(name);
    const { cpuMs, databaseCpuMs, perSecond, firstTokens } = await load(server, callers.get(server), { seconds });
    const cost = { "CPU, ms": cpuMs, "PostgreSQL's CPU, ms": databaseCpuMs };
    if (workload.isPaced) return { ...cost, "first token, ms": median(firstTokens) };
    const alone = await load(server, callers.get(server).slice(0, 1), loneCaller);
    return { ...cost, "requests a second": perSecond, ...latencyOf(alone, median(direct.latencies)) };
  });
}

export default async function requests(options) {
  const model = await startModel();
  const servers = new Map();
  for (const [name, { start }] of await prepareAll(options, model)) servers.set(name, await start());
  const summary = {};
  for (const name of options.workloads) {
    const able = new Map([...servers].filter(([, { refused }]) => !refused?.includes(name)));
    const results = await compare(name, able, model, options);
    report(name, results, "floor");
    judgeChainyard(results, "CPU, ms", cpuTargets[name]);
    judgeAgainst(results, "CPU, ms");
    if (workloads[name].isPaced) judgeChainyard(results, "first token, ms", firstTokenTarget);
    for (const [server, figures] of Object.entries(results)) {
      summary[server] = { ...summary[server], [`${name}: CPU, ms`]: figures["CPU, ms"] };
      if (workloads[name].isPaced) summary[server][`${name}: first token, ms`] = figures["first token, ms"];
    }
  }
  report("requests", summary, "floor");
  for (const server of [...servers.values(), model]) await server.stop();
}
