// The pipeline's throughput on a SQLite store of a million runs, against an empty one.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { prepareContestant, startModel } from "./harness/contestants.mjs";
import { callersOf, inRounds, load, warmUp } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios, rounded } from "./harness/statistics.mjs";
import { workloads } from "./harness/workloads.mjs";

const storedRuns = 1_000_000;

/** Copies the one stored run, under ids a second apart, so that none is old enough to be swept. */
function multiplyRun(file) {
  const database = new Libsql(file);
  const columns = database.prepare("select name from pragma_table_info('runs') where name != 'id'").pluck().all();
  const time = `(${Date.now()} - (${storedRuns} - copy) * 1000)`;
  database.exec(`
    pragma journal_mode = off;
    create temporary table original as select * from runs;
    with recursive copies (copy) as (select 1 union all select copy + 1 from copies where copy < ${storedRuns - 1})
    insert into runs (id, ${columns})
    select printf('%08x-%04x-7000-8000-%012x', ${time} >> 16, ${time} & 65535, copy), ${columns} from copies, original;
    pragma journal_mode = wal;`);
  const [count] = database.prepare("select count(*) from runs").pluck().all();
  database.close();
  execFileSync("sync", [file]);
  console.log(`The full store holds ${count} runs in ${rounded(statSync(file).size / 2 ** 30)} GiB.`);
}

async function startFull(model) {
  const { start, folder } = await prepareContestant("chainyard", model);
  const server = await start();
  await workloads.pipeline.callerOf(server)();
  await server.stop();
  multiplyRun(join(folder, "data/chainyard.db"));
  return start();
}

export default async function fullStore({ rounds, seconds }) {
  const model = await startModel();
  const servers = { full: await startFull(model), empty: await (await prepareContestant("chainyard", model)).start() };
  const callers = new Map(Object.values(servers).map((server) => [server, callersOf(server, workloads.pipeline)]));
  await warmUp(callers, workloads.pipeline);
  const results = await inRounds(["empty", "full"], 2 * rounds - 1, async (name) => {
    const { perSecond, cpuMs } = await load(servers[name], callers.get(servers[name]), { seconds });
    return { "requests a second": perSecond, "CPU, ms": cpuMs };
  });
  report("full-store", results, "empty");
  const throughput = ratios(results.full["requests a second"], results.empty["requests a second"]);
  judge("throughput, full over empty", throughput, { atLeast: 0.8 });
  for (const server of [...Object.values(servers), model]) await server.stop();
}
