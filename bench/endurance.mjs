// Memory over 200,000 runs of every mode. Users and inline specs never repeat, so that anything kept for each shows.
import { startContestant, startModel } from "./harness/contestants.mjs";
import { load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { inMiB, ratios } from "./harness/statistics.mjs";

const runsInAStretch = 40_000;
const inputs = { input: "Hello" };

function callerOf({ send }) {
  const plain = (more) => send("POST", "/v1/chains/chat/runs", { inputs, ...more });
  const others = [
    (count) => send("POST", "/v1/chains/chat/chat", { message: "Hello", user: `u${count}` }),
    (count) => send("POST", "/v1/runs", { chain: { type: "llm", system: `Number ${count}.` }, inputs }),
    async () => send("GET", `/v1/runs/${(await plain({ response_mode: "background" })).id}?wait_ms=25000`),
  ];
  let count = 0;
  return () => others[++count % 50]?.(count) ?? plain();
}

export default async function endurance() {
  const model = await startModel();
  const server = await startContestant("chainyard", model, { probe: "heap" });
  const callers = Array(32).fill(callerOf(server));
  const results = {};
  for (let runs = runsInAStretch; runs <= 200_000; runs += runsInAStretch) {
    await load(server, callers, { requests: runsInAStretch });
    const live = inMiB(await server.liveBytes());
    results[runs] = { "live heap, MiB": [live], "resident, MiB": [inMiB(server.residentBytes())] };
  }
  report("endurance", results);
  // Caches fill in the first stretches.
  for (const [figure, values] of Object.entries(results[200_000]))
    judge(`${figure}, at the end over that at 80,000`, ratios(values, results[80_000][figure]), { atMost: 1.15 });
  for (const each of [server, model]) await each.stop();
}
