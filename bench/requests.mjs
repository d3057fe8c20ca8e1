// What a request costs each contestant: CPU and throughput under load, then latency for a lone caller.
import { againstOf, startContestant, startModel, stores } from "./harness/contestants.mjs";
import { callersOf, inRounds, load, warmUp } from "./harness/load.mjs";
import { judge, judgeChainyard, report } from "./harness/report.mjs";
import { median, percentile, ratios } from "./harness/statistics.mjs";
import { directCallerOf, workloads } from "./harness/workloads.mjs";

const targets = {
  pipeline: { ceiling: 4, lead: 3 },
  burst: { ceiling: 1.6, lead: 8 },
  paced: { ceiling: 1.3, lead: 2.5 },
};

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
  const callers = new Map([...servers].map(([name, server]) => [name, callersOf(server, workload)]));
  for (const [name, server] of servers) await warmUp(server, callers.get(name));
  const direct = await load(model, [directCallerOf(model, workloadName)], { seconds: 1 });

  return inRounds([...servers.keys()], rounds, async (name) => {
    const server = servers.get(name);
    const { cpuMs, databaseCpuMs, perSecond, firstTokens } = await load(server, callers.get(name), { seconds });
    const cost = { "CPU, ms": cpuMs, "PostgreSQL's CPU, ms": databaseCpuMs };
    if (workload.isPaced) return { ...cost, "first token, ms": median(firstTokens) };
    const alone = await load(server, callers.get(name).slice(0, 1), loneCaller);
    return { ...cost, "requests a second": perSecond, ...latencyOf(alone, median(direct.latencies)) };
  });
}

export default async function requests(options) {
  const model = await startModel();
  const servers = new Map();
  for (const name of options.contestants) servers.set(name, await startContestant(name, model));
  const compared = options.against ? options.contestants.filter((name) => stores.includes(name)) : [];
  for (const name of compared)
    servers.set(againstOf(name), await startContestant(name, model, { checkout: options.against }));
  for (const name of options.workloads) {
    const results = await compare(name, servers, model, options);
    report(name, results, "floor");
    if (targets[name]) judgeChainyard(results, "CPU, ms", targets[name]);
    for (const ours of compared) {
      const each = ratios(results[ours]["CPU, ms"], results[againstOf(ours)]["CPU, ms"]);
      judge(`CPU, ${ours} over the other checkout`, each, { atMost: 1 });
    }
  }
  for (const server of [...servers.values(), model]) await server.stop();
}
