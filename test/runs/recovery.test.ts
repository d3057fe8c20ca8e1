import { describe, expect, test } from "vitest";
import { ChainyardError } from "../../src/base/errors.js";
import { storageUnavailable } from "../../src/service/store/storage-unavailable.js";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { interceptCommits, writesTo } from "./intercept-commits.js";
import { llm, newKey, order, ordered, pipeline, withLimits } from "./specs.js";

const service = useService(withLimits({ shutdown_ms: 1, takeover_ms: 500 }));

/** For each kind: a spec that is given its own name as `input`, and the most model calls that it has in flight. */
function specsOf(api, stored) {
  const buy = pipeline(llm("{{input}}"), order(api), llm("bought {{inputs.input}}"));
  const buying = (item) => ({ ...buy, with: { input: item } });
  const tools = { buy: { ...order(api), description: "Buys an item" } };
  const roles = { planning: { model: "planner" }, responding: { model: "responder" } };
  return {
    pipeline: [buy, 1],
    parallel: [{ type: "parallel", branches: { a: buying("{{input}}-a"), b: buying("{{input}}-b") } }, 2],
    map: [{ type: "map", over: ["{{input}}-a", "{{input}}-b"], chain: buy }, 2],
    loop: [{ type: "loop", chain: buy, until: "{{false}}", max_rounds: 2 }, 1],
    retry: [{ ...pipeline(buy, llm("{{input}}", { model: "broken" })), max_attempts: 2, fallback: llm() }, 1],
    timed: [{ ...buy, timeout_ms: 20_000 }, 1],
    choice: [{ type: "choice", model: "picker", choices: { buy, skip: gives({ output: "" }) } }, 1],
    comparison: [{ type: "comparison", signature: "input -> answer", model: "solver" }, 3],
    api: [{ type: "api", api_docs: "Orders.", base_url: api.url, methods: ["POST"], model: "caller" }, 1],
    ref: [{ type: "ref", chain: stored }, 1],
    plan: [{ type: "orchestrator", planner: "plan", tools, ...roles }, 1],
    react: [{ type: "orchestrator", tools, ...roles }, 1],
  };
}

/** The same request always gets the same answer, however often the run is stopped. */
function answer({ body, text }) {
  const item = /kind-[a-z]+/.exec(text)?.[0];
  const actions = ["a", "b"].map((id) => ({ id, tool: "buy", inputs: { input: `${item}-${id}` } }));
  const replies = {
    broken: errorReply(400),
    picker: { choice: "buy" },
    solver: { rationale: "Because.", answer: "42" },
    caller: text.includes("receipt") ? "Done." : { method: "POST", url: `${service.api.url}/orders`, body: { item } },
    planner: { thought: "Buy.", actions: /receipt|outcome_unknown|may or may not/.test(text) ? [] : actions },
    responder: "Done.",
  };
  return replies[body.model] ?? text;
}

/** Runs every kind, with each run's process dying at that run's own nth write to its journal, and then restarts. */
async function crashAt(nth, isWritten, names) {
  service.model.reset();
  service.model.always(answer);
  service.api.reset();
  service.api.answer(() => ({ receipt: 1 }));
  const writes = new Map();
  const dead = new Set();
  const restore = await interceptCommits(async (statements, commit) => {
    const id = statements[0].parameters.find((value) => /^[\da-f-]{36}$/.test(value) && writes.has(value));
    if (writesTo("runs", statements)) writes.set(statements[0].parameters[0], 0);
    if (id === undefined) return commit();
    if (writesTo("journal", statements)) writes.set(id, writes.get(id) + 1);
    if (writes.get(id) < nth) return commit();
    const isFirst = !dead.has(id);
    dead.add(id);
    if (isFirst && isWritten) await commit();
    throw new ChainyardError("interrupted", "The process is dead.");
  });
  const ids = await Promise.all(names.map((name) => service.submit(name, { input: name })));
  await until(async () => {
    const { data } = await service.get(`/v1/runs?limit=${ids.length}`);
    return data.every(({ id, finished_at }) => dead.has(id) || finished_at);
  });
  await service.running.stop();
  restore();
  await service.restart();
  const runs = await Promise.all(ids.map(service.settled));
  const callsOf = (name) => service.model.calls.filter(({ text }) => text.includes(name)).length;
  return { stopped: dead.size, runs, calls: names.map(callsOf), orders: ordered(service.api).sort() };
}

test.each([
  ["just before", false],
  ["just after", true],
])(
  "a run of any kind that is stopped %s each of its writes in turn goes on, and orders nothing twice",
  async (_, isWritten) => {
    const stored = await service.define(specsOf(service.api).pipeline[0]);
    const specs = Object.entries(specsOf(service.api, stored));
    const names = await Promise.all(specs.map(([kind, [spec]]) => service.define(spec, `kind-${kind}`)));
    const whole = await crashAt(Number.POSITIVE_INFINITY, false, names);
    expect(whole.runs.map(({ error }) => error)).toEqual(names.map(() => undefined));
    expect(whole.orders).toHaveLength(16);

    const outcomes = new Set();
    for (let nth = 1, stopped = 1; stopped > 0; nth += 1) {
      const crashed = await crashAt(nth, isWritten, names);
      stopped = crashed.stopped;
      expect(crashed.orders).toEqual([...new Set(crashed.orders)]);
      for (const [index, run] of crashed.runs.entries()) {
        const [name, where] = [names[index], `${names[index]} at write ${nth}`];
        const calls = (await service.steps(run.id)).flatMap((step) => step.calls);
        const isUnknown = calls.some(({ error }) => error?.code === "outcome_unknown");
        outcomes.add(run.error?.code ?? run.status);
        expect(run.finished_at, where).toBeDefined();
        if (isUnknown) continue;
        expect([run.text, run.usage], where).toEqual([whole.runs[index].text, whole.runs[index].usage]);
        const own = (orders) => orders.filter((item) => item.includes(name));
        expect(own(crashed.orders), where).toEqual(own(whole.orders));
        expect(crashed.calls[index], where).toBeLessThanOrEqual(whole.calls[index] + specs[index][1][1]);
      }
    }
    expect([...outcomes].sort()).toEqual(["outcome_unknown", "succeeded"]);
  },
  180_000,
);

describe("when the store fails", () => {
  const buy = () => pipeline(llm("pen"), order(service.api), llm("done"));

  test.each([
    ["is lost", false],
    ["is written but not confirmed", true],
  ])("a keyed run ends as it should if any one of its commits %s", async (_, isWritten) => {
    service.model.always(({ text }) => text);
    for (let nth = 1; nth <= 6; nth += 1) {
      service.api.reset();
      let commits = 0;
      const restore = await interceptCommits(async (statements, commit) => {
        if (!/^(update|insert into) runs/.test(statements[0].sql) || ++commits !== nth) return commit();
        if (isWritten) await commit();
        throw storageUnavailable("the connection broke");
      });
      const key = newKey();
      const first = await service.run(buy(), {}, {}, key);
      if (first.status !== 200) problem(first, "storage_unavailable");
      expect(ok(await service.run(buy(), {}, {}, key)).text).toBe("done");
      expect([commits >= nth, ordered(service.api)]).toEqual([true, ["pen"]]);
      restore();
    }
  });

  test("an unsafe call that cannot be recorded is not made, and no id is given out", async () => {
    await interceptCommits(() => Promise.reject(storageUnavailable("the disk is full")));
    expect(problem(await service.run(order(service.api, "pen")), "storage_unavailable").run_id).toBeUndefined();
    expect(ordered(service.api)).toEqual([]);
  });

  test("a caller is told not to retry a run whose unsafe call was made", async () => {
    await interceptCommits((_, commit) =>
      service.api.requests.length > 0 ? Promise.reject(storageUnavailable("the disk is full")) : commit(),
    );
    const reply = await service.run(order(service.api, "pen"));
    problem(reply, "storage_unavailable");
    expect(reply.headers.get("x-should-retry")).toBe("false");
  });

  test("a run that never gets further is given up after five recoveries, and its webhook hears of it", async () => {
    service.model.always("fine");
    await interceptCommits((statements, commit) =>
      writesTo("journal", statements) ? Promise.reject(new ChainyardError("interrupted", "Dead.")) : commit(),
    );
    const run = await service.settled(await service.submit(llm("x"), {}, { webhook: { url: service.api.url } }));
    expect([run.error.code, service.model.calls.length]).toEqual(["interrupted", 6]);
    expect(JSON.parse((await until(() => service.api.requests[0])).body)).toEqual(run);
  });
});
