// A burst of background runs against a model that serves only so many calls at once, which the service is not told.
import { startContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { narrowWidth, slowMs } from "./harness/replies.mjs";
import { judge, report } from "./harness/report.mjs";
import { timed } from "./harness/statistics.mjs";

const count = 600;
const request = { chain: { type: "llm", model: "narrow", prompt: "Hello." }, response_mode: "background" };

async function measureBurst(name, model) {
  const server = await startContestant(name, model);
  const ids = [];
  const submit = async () => ids.push((await server.send("POST", "/v1/runs", request)).id);
  let succeeded = 0;
  const ms = await timed(async () => {
    await load(server, Array(16).fill(submit), { requests: count });
    for (const id of ids) {
      if ((await server.send("GET", `/v1/runs/${id}?wait_ms=60000`)).status === "succeeded") succeeded += 1;
    }
  });
  await server.stop();
  return {
    "runs that failed": ids.length - succeeded,
    "share of the capacity": (succeeded * slowMs) / narrowWidth / ms,
  };
}

export default async function rateLimit({ contestants, rounds }) {
  const model = await startModel();
  const ours = contestants.filter((name) => stores.includes(name));
  const results = await inRounds(ours, rounds, (name) => measureBurst(name, model));
  report("rate-limit", results);
  for (const [name, figures] of Object.entries(results)) {
    const [failed, share] = Object.values(figures);
    judge(`${name}: runs that failed`, failed, { atMost: 0 });
    judge(`${name}: the pace, over the provider's capacity`, share, { atLeast: 0.8 });
  }
  await model.stop();
}
