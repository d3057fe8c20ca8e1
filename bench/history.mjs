// A chat turn in a conversation of 10,000 messages, against one in a conversation of 10.
import { startContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { median, ratios } from "./harness/statistics.mjs";
import { conversationWith } from "./harness/workloads.mjs";

const turnsInARound = 300;

async function conversationOf(server, messages) {
  const takeTurn = conversationWith(server);
  for (let turn = 0; turn < messages / 2; turn++) await takeTurn();
  return takeTurn;
}

async function compareLengths(server, rounds) {
  const long = await conversationOf(server, 10_000);
  // A turn lengthens its conversation, so each short one is measured once.
  const short = await Promise.all(Array.from({ length: rounds * turnsInARound }, () => conversationOf(server, 10)));
  const callers = { "10 messages": () => short.pop()(), "10,000 messages": long };
  return inRounds(Object.keys(callers), rounds, async (name) => {
    const { cpuMs, databaseCpuMs, latencies } = await load(server, [callers[name]], { requests: turnsInARound });
    return { "latency, ms": median(latencies), "CPU, ms": cpuMs, "PostgreSQL's CPU, ms": databaseCpuMs };
  });
}

export default async function history({ contestants, rounds }) {
  const model = await startModel();
  for (const name of contestants.filter((each) => stores.includes(each))) {
    const server = await startContestant(name, model);
    const results = await compareLengths(server, rounds);
    report(`history-${name}`, results, "10 messages");
    const [short, long] = Object.values(results).map((figures) => figures["latency, ms"]);
    judge("latency, long over short", ratios(long, short), { atMost: 1.2 });
    await server.stop();
  }
  await model.stop();
}
