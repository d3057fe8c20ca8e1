import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { llm, order, ordered, pipeline } from "../runs/specs.js";
import { until } from "../support/client.js";
import { bugsIn } from "../support/service.js";
import { callersOf, everyItem } from "./callers.js";
import { faults, untilReady } from "./faults.js";
import { isShort, plans, seed, seeded, strikesOf, tally } from "./schedule.js";
import { openSite } from "./site.js";

const runs = isShort ? 150 : 1200;
const callersAtOnce = 16;

/**
 * Places one batch of orders for each fault, which strikes when a random number of them has reached the shop. The
 * batch goes on, up to three times its size, for as long as the fault lasts.
 */
async function placeOrders(site, callers, strikes, below) {
  const size = Math.ceil(runs / strikes.length);
  for (const [batch, strike] of strikes.entries()) {
    const orders = Array.from({ length: 3 * size }, (_, index) => ({
      way: callers.ways[below(callers.ways.length)],
      item: `item-${batch}-${index}`,
      replica: below(2),
      conversation: `talk-${batch}-${below(3)}`,
    })).entries();
    const [after, lateMs, victim] = [1 + below(size / 2), below(20), below(site.replicas.length)];
    let isOver = false;
    const call = async () => {
      for (const [index, next] of orders) if (index < size || !isOver) await callers.place(next);
    };
    const harm = async () => {
      await until(() => ordered(site.api).filter((item) => item.startsWith(`item-${batch}-`)).length >= after, 90_000);
      await sleep(lateMs);
      await faults[strike](site, victim);
      isOver = true;
      await untilReady(site);
    };
    await Promise.all([harm(), ...Array.from({ length: callersAtOnce }, call)]);
  }
}

/** What the shop has placed. It places an order once for each key, and each time for one that has none. */
function placed({ requests }) {
  const orders = requests.filter(({ path }) => path === "/orders");
  const byKey = new Map(orders.map(({ headers, body }, index) => [headers["idempotency-key"] ?? index, body]));
  return Array.from(byKey.values(), (body) => JSON.parse(body).item);
}

const shops = { "no keys": undefined, "an idempotency header": "Idempotency-Key" };

test.each(Object.keys(plans).flatMap((store) => Object.keys(shops).map((shop) => [store, shop])))(
  "on %s, with %s, no accepted run is lost or stranded, and no order is placed twice",
  async (store, shop) => {
    const idempotency_header = shops[shop];
    const site = await openSite(store);
    const { model, api, replicas } = site;
    const below = seeded();
    model.always(({ body }) => sleep(30, body.messages.at(-1).content));
    const chance = seeded();
    api.answer(async ({ path }, response) => {
      if (path !== "/orders") return {};
      await sleep(10);
      // The shop that knows a repeat also loses one answer in twenty.
      return idempotency_header && chance(20) === 0 ? response.destroy() : {};
    });
    const chain = await replicas[0].define(
      pipeline(llm(), order(api, "{{input}}", { idempotency_header }), llm("{{inputs.input}}")),
    );
    const callers = callersOf(site, chain);
    const strikes = strikesOf(plans[store], below);
    await placeOrders(site, callers, strikes, below);

    const everyRun = () => everyItem(replicas[0], `/v1/runs?chain=${chain}`);
    const told = () =>
      new Set(api.requests.filter(({ path }) => path === "/hook").map(({ body }) => JSON.parse(body).id));
    const isOver = async () => {
      const [all, heard] = [await sleep(500).then(everyRun), told()];
      return all.every(({ id, finished_at }) => finished_at && heard.has(id));
    };
    // What is still open when the time is up is counted below.
    await until(isOver, 90_000).catch(() => {});

    const all = await everyRun();
    const [byId, heard, sent] = [new Map(all.map((run) => [run.id, run])), told(), tally(placed(api))];
    const outcomeOf = (run) => run.error?.code ?? run.status;
    const mayEnd = (way) => [
      "succeeded",
      ...(idempotency_header ? [] : ["outcome_unknown"]),
      ...(way === "streaming" ? ["interrupted"] : []),
    ];
    const wrong = {
      lost: [...callers.accepted].filter(
        ([id, way]) => !byId.has(id) || !mayEnd(way).includes(outcomeOf(byId.get(id))),
      ),
      stranded: all.filter(({ finished_at }) => !finished_at),
      "placed twice": Object.keys(sent).filter((item) => sent[item] > 1),
      "succeeded with no order": all.filter(({ status, text }) => status === "succeeded" && !sent[text]),
      "webhook missing": all.filter(({ id }) => !heard.has(id)),
      "bugs logged": bugsIn(site.logged()),
    };
    const figures = {
      store,
      shop,
      seed,
      "full disk": site.fullDisk,
      faults: tally(strikes),
      accepted: callers.accepted.size,
      outcomes: tally([...callers.accepted.keys()].map((id) => outcomeOf(byId.get(id) ?? { status: "lost" }))),
      "stored, though the caller got no id": all.length - callers.accepted.size,
      orders: placed(api).length,
      "sent again with their key": ordered(api).length - placed(api).length,
      refusals: Object.fromEntries(callers.refusals),
      ...Object.fromEntries(Object.entries(wrong).map(([name, cases]) => [name, cases.length])),
    };
    console.log(JSON.stringify(figures, undefined, 2));
    for (const [name, cases] of Object.entries(wrong)) expect.soft(cases, name).toEqual([]);
    expect(callers.accepted.size).toBeGreaterThanOrEqual(runs);

    for (const { id } of await everyItem(replicas[0], `/v1/conversations?chain=${chain}`)) {
      const turns = all.filter((run) => run.conversation_id === id && run.status === "succeeded");
      const messages = await everyItem(replicas.at(-1), `/v1/conversations/${id}/messages?`);
      const expected = turns.reverse().flatMap(({ text }) => [`user ${text}`, `assistant ${text}`]);
      const pairsOf = (lines) => lines.flatMap((line, at) => (at % 2 ? [] : `${line}, ${lines[at + 1]}`)).sort();
      expect(pairsOf(messages.map(({ role, content }) => `${role} ${content}`))).toEqual(pairsOf(expected));
    }
  },
);
