// A run under a key that was made at run time: with one key in the store, and with 100,000 of which 1,000 take turns.
import { join } from "node:path";
import Libsql from "libsql";
import pg from "pg";
import { apiKey } from "./harness/client.mjs";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios } from "./harness/statistics.mjs";

const callers = 32;
const spec = { type: "transform", output: { output: "{{input}}" } };

/** Copies a key's row, under other ids and digests. */
async function addIdleKeys({ folder, database }, count) {
  const sql = `with recursive copies (n) as (select 1 union all select n + 1 from copies where n < ${count})
    insert into api_keys (id, namespace, digest, rights)
    select id || n, namespace, n || digest, rights from copies, (select * from api_keys limit 1) as original`;
  if (!database) {
    const file = new Libsql(join(folder, "data/chainyard.db"));
    file.exec(sql);
    file.exec("pragma wal_checkpoint(truncate)");
    return void file.close();
  }
  const client = new pg.Client(database.url);
  await client.connect();
  await client.query(sql);
  await client.end();
}

async function startWithKeys(store, model, { used, idle }) {
  const contestant = await prepareContestant(store, model);
  const maker = await contestant.start();
  await maker.send("PUT", "/v1/chains/greeter", spec);
  const keys = [];
  const makeKey = async () => keys.push((await maker.send("POST", "/v1/keys", { chains: ["greeter"] })).key);
  await load(maker, Array(callers).fill(makeKey), { requests: used });
  await maker.stop();
  if (idle) await addIdleKeys(contestant, idle);
  return { server: await contestant.start(), keys };
}

function callersWith(server, keys) {
  let turn = 0;
  const body = { inputs: { input: "hi" } };
  return Array(callers).fill(() => server.sendAs(keys[turn++ % keys.length], "POST", "/v1/chains/greeter/runs", body));
}

export default async function storedKeys({ contestants, rounds, seconds }) {
  const model = await startModel();
  for (const store of contestants.filter((name) => stores.includes(name))) {
    const few = await startWithKeys(store, model, { used: 1 });
    const many = await startWithKeys(store, model, { used: 1000, idle: 99_000 });
    const sides = {
      "a key of the settings": [few.server, callersWith(few.server, [apiKey])],
      "one stored key": [few.server, callersWith(few.server, few.keys)],
      "100,000 stored keys": [many.server, callersWith(many.server, many.keys)],
    };
    for (const name of ["one stored key", "100,000 stored keys"]) await load(...sides[name], { requests: 5000 });
    const results = await inRounds(Object.keys(sides), 2 * rounds - 1, async (name) => {
      const { cpuMs, databaseCpuMs = 0 } = await load(...sides[name], { seconds, requests: 1000 });
      return { "CPU, ms": cpuMs + databaseCpuMs };
    });
    report(`keys-${store}`, results, "one stored key");
    const cost = ratios(results["100,000 stored keys"]["CPU, ms"], results["one stored key"]["CPU, ms"]);
    judge("CPU of a request, 100,000 keys over one", cost, { atMost: 1.2 });
    for (const { server } of [few, many]) await server.stop();
  }
  await model.stop();
}
