import { describe, expect, it } from "vitest";
import { Labels } from "../../src/service/telemetry/labels.js";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const as = (key, more = {}) => ({ headers: { authorization: `Bearer ${key}`, ...more } });
const llm = { type: "llm" };

/** Gives the sum of a metric's series that have these labels. */
async function scrape(service, options = {}) {
  const { text, headers } = await service.send("GET", "/metrics", undefined, options);
  expect(headers.get("content-type")).toContain("text/plain; version=0.0.4");
  const sum = (name, labels = {}) =>
    text
      .split("\n")
      .filter((line) => line.split(/[{ ]/)[0] === name)
      .filter((line) => Object.entries(labels).every(([label, value]) => line.includes(`${label}="${value}"`)))
      .reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);
  return Object.assign(sum, { text });
}

describe("GET /metrics", () => {
  const service = useService(() => ({
    env: { CHAINYARD_API_KEY: "admin-key" },
    ...as("admin-key"),
    file: {
      models: { scripted: { price: { input: 1000, output: 2000 } } },
      keys: [{ key: "tenant-key", namespace: "tenant", scopes: ["run"] }],
      limits: { background_runs: 1 },
    },
  }));

  it("counts runs, their time, model calls, tokens and cost, and no call that was only replayed", async () => {
    const chain = await service.define({ type: "pipeline", steps: [llm, llm] });
    service.model.script("a", "b", errorReply(400));
    const { id } = ok(await service.run(chain, { input: "private" }));
    ok(await service.send("POST", `/v1/runs/${id}/replay`, {}));
    problem(await service.run(chain, { input: "private" }), "model_failed");

    const sum = await scrape(service);
    expect(sum("chainyard_runs_total", { chain, status: "succeeded" })).toBe(2);
    expect(sum("chainyard_runs_total", { chain, status: "failed", code: "model_failed" })).toBe(1);
    expect(sum("chainyard_run_duration_seconds_bucket", { chain, le: "+Inf" })).toBe(3);
    expect(sum("chainyard_run_duration_seconds_sum", { chain })).toBeGreaterThan(0);
    expect(sum("chainyard_model_calls_total", { model: "scripted", outcome: "ok" })).toBe(2);
    expect(sum("chainyard_model_call_duration_seconds_count")).toBe(3);
    expect(sum("chainyard_tokens_total", { chain, direction: "input" })).toBe(20);
    expect(sum("chainyard_cost_total", { chain })).toBeCloseTo(0.04);
    expect(sum("process_resident_memory_bytes")).toBeGreaterThan(0);
    expect(sum.text).not.toMatch(/private|-key/);
  });

  it("times the first token of streamed runs alone", async () => {
    const chain = await service.define(llm);
    service.model.always("Hello there");
    await service.stream(chain, { input: "x" });
    ok(await service.run(chain, { input: "x" }));
    expect((await scrape(service))("chainyard_time_to_first_token_seconds_count", { chain })).toBe(1);
  });

  it("counts both kinds of retry, and nothing twice when a run is resumed", async () => {
    const steps = [
      { ...llm, max_attempts: 2 },
      { type: "http", url: service.api.url },
      { type: "approval", message: "?" },
    ];
    const chain = await service.define({ type: "pipeline", steps });
    service.model.script(errorReply(400), errorReply(503), "ok");
    const { id } = ok(await service.run(chain, { input: "x" }));
    ok(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true }));
    await until(async () => (await scrape(service))("chainyard_runs_total", { chain, status: "succeeded" }) === 1);

    const sum = await scrape(service);
    expect(sum("chainyard_step_retries_total", { chain })).toBe(1);
    expect(sum("chainyard_transport_retries_total", { model: "scripted" })).toBe(1);
    expect(sum("chainyard_tool_calls_total", { type: "http", outcome: "ok" })).toBe(1);
    expect(sum("chainyard_tokens_total", { chain, direction: "output" })).toBe(5);
    expect(sum("chainyard_runs_total", { chain, status: "waiting" })).toBe(1);
    expect(sum("chainyard_run_duration_seconds_count", { chain })).toBe(1);
  });

  it("shows the live runs and the queue, and counts a run that is cancelled there", async () => {
    const chain = await service.define(llm);
    service.model.always(hang);
    const ids = [];
    for (const input of "abc") ids.unshift(await service.submit(chain, { input }));
    await until(() => service.model.calls.length === 1);
    const busy = await scrape(service);
    expect([busy("chainyard_live_runs"), busy("chainyard_queued_runs")]).toEqual([1, 2]);

    for (const id of ids) ok(await service.send("POST", `/v1/runs/${id}/cancel`));
    expect((await scrape(service))("chainyard_runs_total", { chain, status: "cancelled" })).toBe(3);
  });

  it("needs a key, and shows one that is bound to a namespace nothing of any other", async () => {
    problem(await service.send("GET", "/metrics", undefined, as("wrong")), "unauthorized");
    ok(await service.run(await service.define(gives({ output: 1 }), "merger-plans")));
    ok(await service.run(gives({ output: 1 }), {}, {}, as("admin-key", { namespace: "tenant" })));

    const own = await scrape(service, as("tenant-key"));
    expect(own("chainyard_runs_total")).toBe(1);
    expect(own.text).not.toMatch(/merger-plans|namespace="default"/);
    expect((await scrape(service)).text).toMatch(/merger-plans.*namespace="tenant"/s);
  });
});

describe("labels", () => {
  const service = useService();

  it("put models past a namespace's share, and those that never answered, under (other)", async () => {
    service.model.script(errorReply(404));
    service.model.always("ok");
    await service.run({ ...llm, model: "mistyped" }, { input: "x" });
    for (let count = 0; count < 25; count++) ok(await service.run({ ...llm, model: `m${count}` }, { input: "x" }));
    const sum = await scrape(service);
    expect(sum("chainyard_model_calls_total")).toBe(26);
    expect(sum("chainyard_model_calls_total", { model: "(other)" })).toBe(6);
    expect(sum.text).not.toContain("mistyped");
  });

  it("stay few however many names are invented, and one namespace cannot take them all", () => {
    const labels = new Labels({ keys: [{ namespace: "late" }], models: {} });
    const names = Array.from({ length: 1000 }, (_, index) => `n${index}`);
    expect(new Set(names.map((name) => labels.chain("default", name))).size).toBe(201);
    expect(labels.chain("late", "mine")).toBe("mine");
    const namespaces = [...new Set(names.map((name) => labels.namespace(name)))];
    expect(namespaces).toHaveLength(51);
    expect(labels.namespace("late")).toBe("late");
    const more = namespaces.flatMap((namespace) => names.filter((name) => labels.chain(namespace, name) === name));
    expect(more).toHaveLength(299);
  });
});
