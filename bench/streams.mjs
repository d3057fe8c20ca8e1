// The memory of an open stream with 1,000 open, and Chainyard holding 20,000. The model writes a chunk a second.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { inRounds } from "./harness/load.mjs";
import { judgeChainyard, report } from "./harness/report.mjs";
import { inMiB } from "./harness/statistics.mjs";
import { streamRun } from "./harness/workloads.mjs";

const openedAtOnce = 50;
const KiB = 1024;
const manyStreams = 20_000;

/** A stream takes two sockets, the caller's and the provider's, so a low limit on open files leaves room for fewer. */
function mostStreams() {
  const files = Number(/Max open files\s+(\d+)/.exec(readFileSync("/proc/self/limits", "utf8"))[1]);
  return Math.min(manyStreams, Math.floor((files - 200) / 2 / openedAtOnce) * openedAtOnce);
}

/** Runs `whileOpen` once each of `count` streams has had text, then lets them finish and verifies them all. */
async function withOpenStreams(server, model, count, whileOpen) {
  const streams = [];
  const open = () =>
    new Promise((opened, failed) => {
      streams.push(streamRun(server, "slow", opened));
      streams.at(-1).catch(failed);
    });
  while (streams.length < count) await Promise.all(Array.from({ length: openedAtOnce }, open));
  const figures = await whileOpen?.();
  await model.send("POST", "/finish-streams");
  await Promise.all(streams);
  return figures;
}

async function measureMemory({ start }, model, count, holdMs) {
  const server = await start({ probe: "heap" });
  await withOpenStreams(server, model, openedAtOnce);
  const [live, resident] = [await server.liveBytes(), server.residentBytes()];
  const figures = await withOpenStreams(server, model, count, async () => {
    await sleep(holdMs);
    return {
      "resident, KiB": (server.residentBytes() - resident) / count / KiB,
      "live heap, KiB": ((await server.liveBytes()) - live) / count / KiB,
      "whole process, MiB": inMiB(server.residentBytes()),
    };
  });
  await server.stop();
  return figures;
}

export default async function streams({ contestants, rounds }) {
  const model = await startModel();
  const prepared = new Map();
  for (const name of contestants)
    prepared.set(name, await prepareContestant(name, model, { limits: { live_runs: manyStreams } }));

  const results = await inRounds(contestants, rounds, (name) => measureMemory(prepared.get(name), model, 1000, 1500));
  report("1000-streams", results, "floor");
  judgeChainyard(results, "resident, KiB", { ceiling: 2, lead: 3 });

  const ours = contestants.filter((name) => stores.includes(name));
  const count = mostStreams();
  report(
    `${count}-streams`,
    await inRounds(ours, 1, (name) => measureMemory(prepared.get(name), model, count, 10_000)),
  );
  await model.stop();
}
