// What counting adds to a run, and how long a report on a million runs takes.
import { join } from "node:path";
import { limitsSchema } from "../dist/schemas/limits.js";
import { openStore } from "../dist/src/service/store/open-store.js";
import { dayOf, usageStore } from "../dist/src/service/store/usage.js";
import { Tally } from "../dist/src/service/usage/tally.js";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { callersOf, inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios } from "./harness/statistics.mjs";
import { workloads } from "./harness/workloads.mjs";

const [runs, days] = [1_000_000, 90];
const runsInARound = 500;
const groupings = [
  "nothing",
  "day",
  "day,chain,version",
  "day,chain,version,model",
  "key",
  "user",
  "day,chain,version,model,user,key",
];

const cpuMsOf = (server) => server.cpuMs() + (server.databaseCpuMs?.() ?? 0);

/** A service whose store has first been changed by `change`, which is given the service's own `Database`. */
async function startAfter(store, model, change) {
  const { start, folder, database } = await prepareContestant(store, model);
  const settings = { data: join(folder, "data"), database_url: database?.url, limits: limitsSchema.parse({}) };
  const opened = await openStore(settings, console);
  await change(opened.database);
  await opened.close();
  return start();
}

function dropTriggers(database) {
  const drops = {
    sqlite: ["drop trigger count_new_run", "drop trigger count_changed_run"],
    postgres: ["drop function count_run cascade"],
  };
  return database.commit(drops[database.dialect].map((sql) => ({ sql, parameters: [] })));
}

async function measureCounting(store, model, { rounds }) {
  const [uncounted, counted] = await Promise.all([
    startAfter(store, model, dropTriggers),
    startAfter(store, model, () => {}),
  ]);
  const servers = { uncounted, counted };
  const cpuOfARun = async (server) => {
    const before = cpuMsOf(server);
    await load(server, callersOf(server, workloads.pipeline), { requests: runsInARound });
    // This leaves none of the counting for after the round.
    await server.send("GET", "/v1/usage");
    return (cpuMsOf(server) - before) / runsInARound;
  };
  const results = { uncounted: { "CPU, ms": [] }, counted: { "CPU, ms": [] } };
  for (let round = -2; round < 2 * rounds - 1; round++) {
    // The two share the database's server on PostgreSQL, so its CPU time is told apart only by taking turns.
    for (const name of round % 2 ? ["counted", "uncounted"] : ["uncounted", "counted"]) {
      const cpuMs = await cpuOfARun(servers[name]);
      if (round >= 0) results[name]["CPU, ms"].push(cpuMs);
    }
  }
  report(`usage-counting-${store}`, results, "uncounted");
  judge("CPU, counted over uncounted", ratios(results.counted["CPU, ms"], results.uncounted["CPU, ms"]), {
    atMost: 1.05,
  });
  for (const server of Object.values(servers)) await server.stop();
}

/** The totals of 90 days: 20,000 users with five runs a visit, 10 chains with two versions at a time, 3 models and 5 keys. */
async function addRuns(database) {
  const store = usageStore(database);
  const firstDay = dayOf(Date.now()) - days;
  for (let day = 0, n = 0; day < days; day++) {
    const tally = new Tally();
    for (; n < (runs * (day + 1)) / days; n++) {
      const visit = Math.floor(n / 5);
      const usage = JSON.stringify({
        day: firstDay + day,
        chain: `chain-${visit % 10}`,
        version: 1 + Math.floor(day / 30) + Number(visit % 7 === 0),
        key: `key-${Math.floor(visit / 10) % 5}`,
        ms: 300 + ((n * 7) % 97) * ((n * 11) % 89),
        models: [[`model-${(visit % 10) % 3}`, [2, 900, 150, 0.004]]],
      });
      tally.addChange({ namespace: "default", user_id: `user-${visit % 20_000}`, usage, score: null, old_usage: null });
    }
    await database.commit(await tally.statements(store));
  }
}

async function measureReports(store, model, { rounds }) {
  const server = await startAfter(store, model, addRuns);
  const { data } = await server.send("GET", "/v1/usage");
  if (data[0].runs !== runs) throw new Error(`The report has ${data[0].runs} runs, not ${runs}.`);
  const results = await inRounds(groupings, 2 * rounds - 1, async (name) => {
    const [start, cpuBefore] = [performance.now(), cpuMsOf(server)];
    const { data } = await server.send("GET", `/v1/usage?group_by=${name === "nothing" ? "" : name}`);
    return { ms: performance.now() - start, "CPU, ms": cpuMsOf(server) - cpuBefore, rows: data.length };
  });
  report(`usage-reports-${store}`, results);
  for (const [name, { ms }] of Object.entries(results))
    judge(
      `by ${name}, over 200 ms`,
      ms.map((each) => each / 200),
      { atMost: 1 },
    );
  await server.stop();
}

export default async function usage(options) {
  const model = await startModel();
  for (const store of options.contestants.filter((name) => stores.includes(name))) {
    await measureCounting(store, model, options);
    await measureReports(store, model, options);
  }
  await model.stop();
}
