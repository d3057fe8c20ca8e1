import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { eventsOf } from "../support/client.js";

const passing = ["storage_unavailable", "overloaded", "interrupted", "conversation_busy"];
const mostTries = 600;

/** The ways in which callers hand over an order. Each tries until a run is accepted, and notes it in `accepted`. */
export function callersOf(site, chain) {
  const accepted = new Map();
  const refusals = new Map();
  const webhook = { url: `${site.api.url}/hook` };

  /** `send` gives a run's id or a reply. A broken connection or a passing refusal is tried again on the next replica. */
  async function insist(first, send) {
    for (let tries = 0; tries < mostTries; tries += 1) {
      const reply = await send(site.replicas[(first + tries) % site.replicas.length], tries).catch(() => undefined);
      const { id, code, run_id } = reply?.body ?? {};
      if (id !== undefined) return id;
      if (code === "outcome_unknown") return run_id;
      if (reply) expect(passing, reply.text).toContain(code);
      refusals.set(code ?? "no connection", (refusals.get(code ?? "no connection") ?? 0) + 1);
      await sleep(250);
    }
    throw new Error("The service never came back.");
  }

  const keyed = (item) => ({ headers: { "idempotency-key": item } });
  const runKeyed = (item, first, response_mode) =>
    insist(first, (replica) => replica.run(chain, { input: item }, { response_mode, webhook }, keyed(item)));

  // Without a key, a try that got no answer may have been accepted, so each try is for another item.
  const ways = {
    background: (item, first) =>
      insist(first, (replica, tries) =>
        replica.run(chain, { input: `${item}.${tries}` }, { response_mode: "background", webhook }),
      ),

    "background with a key": (item, first) => runKeyed(item, first, "background"),

    async "blocking with a key, sent twice at once"(item, first) {
      const ids = await Promise.all([runKeyed(item, first, "blocking"), runKeyed(item, first + 1, "blocking")]);
      expect(ids[1], `the runs of the key ${item}`).toBe(ids[0]);
      return ids[0];
    },

    "a turn in a shared conversation": (item, first, conversation_id) =>
      insist(first, (replica) =>
        replica.send("POST", `/v1/chains/${chain}/chat`, { message: item, conversation_id, webhook }, keyed(item)),
      ),

    streaming: (item, first) =>
      insist(first, async (replica, tries) => {
        const more = { webhook, on_disconnect: "continue" };
        const response = await replica.openStream(chain, { input: `${item}.${tries}` }, more);
        if (response.status !== 200) return { body: await response.json() };
        for await (const { data } of eventsOf(response)) return { body: data.run };
        return undefined;
      }),
  };

  return {
    accepted,
    refusals,
    insist,
    ways: Object.keys(ways),
    async place({ way, item, replica, conversation }) {
      accepted.set(await ways[way](item, replica, conversation), way);
    },
  };
}

export async function everyItem(replica, path) {
  const items = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await replica.get(`${path}&limit=1000${cursor && `&cursor=${cursor}`}`);
    items.push(...page.data);
    cursor = page.next_cursor;
  }
  return items;
}
