// What long values, long conversations and wide runs cost the store.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds, load } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios } from "./harness/statistics.mjs";
import { listOf, words } from "./harness/text.mjs";
import { writtenBytesOf } from "./harness/usage.mjs";

const MB = 1e6;
const documentLength = 200_000;
const brief = (more) => ({ type: "llm", model: "brief", ...more });
const mapOf = (chain) => ({ type: "map", over: "{{items}}", max_items: 1000, chain });
const textOf = (length) => words(length / 4).slice(0, length);
const items = listOf(1000, (index) => `Item ${index}: ${words(8)}`);

const start = (server, chain, inputs, response_mode) =>
  server.send("POST", "/v1/runs", { chain, inputs, response_mode });

async function reach(server, id, status) {
  const run = await server.send("GET", `/v1/runs/${id}?wait_ms=60000`);
  if (run.status !== status) throw new Error(`The run is ${run.status}, not ${status}: ${run.error?.message}`);
  return run;
}

/** How much the store grows by the work. It is measured between stops, when SQLite has no log. */
async function storedBy(contestant, work) {
  const { folder, database } = contestant;
  const size = () =>
    database?.tableBytes() ??
    readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  const before = await size();
  const server = await contestant.start();
  await work(server).finally(server.stop);
  return ((await size()) - before) / MB;
}

async function talk(server) {
  await server.send("PUT", "/v1/chains/talk", brief({ memory: { window: 100 } }));
  for (let turn = 0; turn < 100; turn++)
    await server.send("POST", "/v1/chains/talk/chat", { conversation_id: "long", message: textOf(2500) });
}

async function askAboutDocument(server) {
  const inputs = { document: textOf(documentLength), items: items.slice(0, 100) };
  const { id } = await start(server, mapOf(brief({ prompt: "{{document}}\n\n{{input}}" })), inputs, "background");
  await reach(server, id, "succeeded");
}

/** On SQLite all that the process writes, to files and sockets; on PostgreSQL, its log. */
async function writtenBy(server, database, work) {
  const written = () => database?.walBytes() ?? writtenBytesOf(server.pid);
  const before = await written();
  await work();
  return ((await written()) - before) / MB;
}

async function answerOneOfMany(server, database) {
  const { id, waiting_for } = await start(server, mapOf({ type: "approval", message: "{{input}}" }), { items });
  const answers = waiting_for.slice(0, 5);
  const written = await writtenBy(server, database, async () => {
    for (const approval of answers) {
      await server.send("POST", `/v1/runs/${id}/resume`, { approved: true, id: approval.id });
      await reach(server, id, "waiting");
    }
  });
  return written / answers.length;
}

async function compareMaps(server, rounds) {
  const map = async (mode) => reach(server, (await start(server, mapOf(brief()), { items }, mode)).id, "succeeded");
  const measure = async (mode) => ({ cpuMs: (await load(server, [() => map(mode)], { requests: 2 })).cpuMs });
  await inRounds(["blocking", "background"], 1, measure);
  const { blocking, background } = await inRounds(["blocking", "background"], rounds, measure);
  return ratios(background.cpuMs, blocking.cpuMs);
}

/** The log of a run whose steps and answer are followed from another replica, over that of one that no one reads. */
async function compareReaders(contestant, server) {
  const other = await contestant.start();
  const steps = [mapOf(brief()), { type: "llm", model: "paced", prompt: "Tell a story." }];
  const stream = (isRead) => async () => {
    const body = {
      chain: { type: "pipeline", steps },
      inputs: { items: items.slice(0, 200) },
      response_mode: "streaming",
    };
    let reading;
    await server.stream("/v1/runs", body, (data) => {
      if (isRead) reading ??= other.follow(`/v1/runs/${JSON.parse(data).run.id}/events`);
    });
    await reading;
  };
  await stream(true)();
  const alone = await writtenBy(server, contestant.database, stream(false));
  const read = await writtenBy(server, contestant.database, stream(true));
  await other.stop();
  return read / alone;
}

const targets = {
  "250 KB of chat in 100 turns, MB stored": 2,
  "100 prompts with a 200 KB document, MB stored": (2 * documentLength) / MB,
  "an answer to one of 1,000 approvals, MB written": 1,
  "a background map of 1,000 over a blocking one, CPU": 1.5,
  "a run that is read on another replica over one that is not, WAL": 2,
};

async function measure(name, model, rounds) {
  const contestant = await prepareContestant(name, model);
  const figures = [];
  for (const work of [talk, askAboutDocument]) figures.push([await storedBy(contestant, work)]);
  const server = await contestant.start();
  figures.push([await answerOneOfMany(server, contestant.database)], await compareMaps(server, rounds));
  if (contestant.database) figures.push([await compareReaders(contestant, server)]);
  await server.stop();
  return Object.fromEntries(figures.map((values, index) => [Object.keys(targets)[index], values]));
}

export default async function storage({ contestants, rounds }) {
  const model = await startModel();
  const results = {};
  for (const name of contestants.filter((each) => stores.includes(each)))
    results[name] = await measure(name, model, rounds);
  report("storage", results);
  for (const name of stores)
    for (const [figure, values] of Object.entries(results[name] ?? {}))
      judge(
        `${name}: ${figure}, over its target`,
        ratios(
          values,
          values.map(() => targets[figure]),
        ),
        { atMost: 1 },
      );
  await model.stop();
}
