import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { calling } from "../orchestrator/plans.js";
import { sendJson } from "../support/api-server.js";
import { ok, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { bugsIn } from "../support/service.js";
import { answerTo, executionsFor, frameKinds, goOn, leafKinds, specOf, treesOf } from "../unsafe/generated-chains.js";
import { callersOf, everyItem } from "./callers.js";
import { faults, untilReady } from "./faults.js";
import { isShort, plans, seed, seeded, strikesOf, tally } from "./schedule.js";
import { openSite } from "./site.js";

const [runs, chains] = isShort ? [120, 40] : [10_000, 400];
const providerCallsAtOnce = 10;
const patienceMs = 5 * 60_000;

/** A provider that takes ten calls at once, fails one in twenty, and never answers the same way twice. */
function provide(site, chance) {
  let [inside, serial] = [0, 0];
  const counts = { calls: 0, "429s": 0 };
  site.model.always(async ({ body }) => {
    site.model.calls.length = 0;
    const isRefused = site.isProviderRefusing || inside >= providerCallsAtOnce;
    counts[isRefused ? "429s" : "calls"] += 1;
    if (isRefused) return errorReply(429, "Too many requests.", {});
    inside += 1;
    await sleep(5);
    inside -= 1;
    if (chance(20) === 0) return errorReply(400);
    const said = answerTo({ ...body, schema: body.response_format }, site.api.url, ++serial, chance(2));
    return Array.isArray(said) ? calling(...said) : said;
  });
  return counts;
}

/** A bank that takes payments over HTTP and over MCP, and loses one answer in fifty. It gives the payments' marks. */
function openBank({ api }, chance) {
  const marks = [];
  const paid = (mark, response, answer) => (marks.push(mark) && chance(50) === 0 ? response.destroy() : answer);
  api.answer(({ method, path, body }, response) => {
    api.requests.length = 0;
    if (path === "/pay") return paid(JSON.parse(body).mark, response, {});
    if (path !== "/mcp") return {};
    const { id, method: call, params } = method === "POST" ? JSON.parse(body) : {};
    if (id === undefined) return sendJson(response, method === "POST" ? 202 : 405, {});
    const reply = (fields) => ({ jsonrpc: "2.0", id, ...fields });
    if (call === "tools/call") return paid(params.arguments.mark, response, reply({ result: { content: [] } }));
    if (call !== "initialize") return reply({ error: { code: -32601, message: "No such method." } });
    const serverInfo = { name: "bank", version: "1" };
    return reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  });
  return marks;
}

async function defineAll({ replicas: [replica], api }, trees) {
  ok(await replica.send("PUT", "/v1/knowledge/docs", {}));
  ok(
    await replica.send("PUT", "/v1/knowledge/docs/documents/a.txt", "Pay once.", {
      headers: { "content-type": "text/plain" },
    }),
  );
  const stored = [];
  const specs = trees.map((tree) => specOf(tree, api.url, stored));
  for (const [index, spec] of stored.entries()) ok(await replica.send("PUT", `/v1/chains/c${index}`, spec));
  for (const [index, spec] of specs.entries()) ok(await replica.send("PUT", `/v1/chains/tree${index}`, spec));
}

/** Answers what waits, and says whether every run has ended. */
async function hasSettled([replica]) {
  const inState = async (status) => (await replica.get(`/v1/runs?status=${status}&limit=100`)).data;
  await sleep(200);
  const waiting = await inState("waiting");
  await Promise.all(
    waiting.map(({ id, waiting_for }) => replica.send("POST", `/v1/runs/${id}/resume`, goOn(waiting_for[0]))),
  );
  for (const status of ["queued", "running", "waiting"]) if ((await inState(status)).length > 0) return false;
  return waiting.length === 0;
}

/** What a burst that does not end has left, since its store goes with the test. */
async function describeUnended({ replicas, logged }) {
  const listings = replicas.flatMap((replica) =>
    ["queued", "running", "waiting"].map((status) => replica.get(`/v1/runs?status=${status}&limit=3`).catch(String)),
  );
  return JSON.stringify({ runs: await Promise.all(listings), log: logged().slice(-10) }, undefined, 1);
}

test.each(Object.keys(plans))("on %s, bursts of generated chains all end, and none pays twice", async (store) => {
  const folder = mkdtempSync(join(tmpdir(), "chainyard-ledger-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const ledger = join(folder, "ledger");
  writeFileSync(ledger, "");
  const site = await openSite(store, ({ api }) => ({
    commands: { pay: { argv: ["sh", "-c", 'echo "$1" >> "$0"', ledger] } },
    mcp_servers: { bank: { url: `${api.url}/mcp` } },
  }));
  const below = seeded();
  const [provider, banked] = [provide(site, seeded()), openBank(site, seeded())];
  const trees = fc.sample(treesOf(leafKinds, frameKinds, 1), { seed, numRuns: chains });
  await defineAll(site, trees);

  // Each fault strikes a burst of its own, once a seeded number of that burst's model calls has been made.
  const { insist } = callersOf(site, "");
  const strikes = strikesOf({ ...plans[store], "429s": 4 }, below);
  const size = Math.ceil(runs / strikes.length);
  const accepted = [];
  for (const [burst, strike] of strikes.entries()) {
    const numbers = Array.from({ length: size }, (_, index) => burst * size + index).values();
    const submit = async () => {
      for (const number of numbers) {
        const [more, headers] = [{ response_mode: "background" }, { "idempotency-key": `run-${number}` }];
        accepted[number] = await insist(number, (replica) =>
          replica.run(`tree${number % chains}`, { lane: `${number}.` }, more, { headers }),
        );
      }
    };
    const [after, victim] = [provider.calls + 1 + below(size), below(site.replicas.length)];
    const harm = async () => {
      await until(() => provider.calls >= after, patienceMs);
      await faults[strike](site, victim);
      await untilReady(site);
    };
    await Promise.all([harm(), ...Array.from({ length: 32 }, submit)]);
    await until(() => hasSettled(site.replicas).catch(() => false), patienceMs).catch(async () => {
      throw new Error(`Burst ${burst} did not end after "${strike}": ${await describeUnended(site)}`);
    });
  }

  const byId = new Map((await everyItem(site.replicas[0], "/v1/runs?")).map((run) => [run.id, run]));
  const marks = [...banked, ...readFileSync(ledger, "utf8").split("\n").filter(Boolean)];
  const marksOf = accepted.map(() => []);
  for (const mark of marks) marksOf[Number.parseInt(mark.split(":")[1], 10)].push(mark);
  const outcomes = accepted.map((id) => byId.get(id)?.error?.code ?? byId.get(id)?.status ?? "lost");
  // The provider, the bank and the specs fail on purpose. A rate limit or a fault of the service must fail nothing.
  const mayEnd = ["succeeded", "model_failed", "chain_failed", "outcome_unknown", "request_not_allowed"];
  const wrong = {
    "lost, stranded or failed by a fault": accepted
      .filter((_, number) => !mayEnd.includes(outcomes[number]))
      .map((id) => byId.get(id) ?? id),
    "paid twice": marksOf.filter((own, number) => executionsFor(trees[number % chains], own, "", `${number}.`) > 1),
    "bugs logged": bugsIn(site.logged()),
  };
  const figures = {
    store,
    seed,
    faults: tally(strikes),
    accepted: accepted.length,
    outcomes: tally(outcomes),
    provider,
    payments: marks.length,
  };
  console.log(JSON.stringify(figures, undefined, 2));
  for (const [name, cases] of Object.entries(wrong)) expect.soft(cases.slice(0, 10), name).toEqual([]);
  expect(marks.length).toBeGreaterThan(runs / 2);
});
