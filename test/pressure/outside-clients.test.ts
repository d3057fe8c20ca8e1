import { expect, test } from "vitest";
import { allEvents, gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();

test("an EventSource that has had the last event gets 204, at each wait and at the end", async () => {
  const ask = { type: "approval", message: "Go on?" };
  const events = await service.stream({ type: "pipeline", steps: [ask, ask, gives({ output: "done" })] });
  const { id } = events[0].data.run;
  const reconnect = (after) =>
    service.open("GET", `/v1/runs/${id}/events`, undefined, { headers: { "last-event-id": after.id } });
  for (const next of ["run.waiting", "run.finished"]) {
    expect((await reconnect(events.at(-1))).status).toBe(204);
    ok(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true }));
    await service.settled(id);
    events.push(...(await allEvents(reconnect(events.at(-1)))));
    expect(events.at(-1).event).toBe(next);
  }
  expect((await reconnect(events.at(-1))).status).toBe(204);
  expect((await allEvents(reconnect(events.at(-2)))).map(({ event }) => event)).toEqual(["run.finished"]);
});

test.each([
  [
    { format: "date-time" },
    ["2025-01-31T09:30:00", "2025-01-31 09:30:00.123456"],
    ["2025-01-31", "2025-01-31T25:00:00"],
  ],
  [{ format: "time" }, ["09:30:00"], ["9.30"]],
  [{ pattern: "^\\w+$" }, ["José", "Jose\u0301", "李雷"], ["José M", "é!"]],
  [{ pattern: "^[\\w\\s-]+ \\d{2}$" }, ["Zoë-Ann\u00a0B ٤٢"], ["Zoë 4é"]],
  [{ pattern: "^\\\\w[^\\w]$" }, ["\\wé"], ["éé"]],
])("a schema from pydantic with %j takes what pydantic does", async (schema, taken, refused) => {
  const spec = gives({ output: "{{input}}" }, { inputs: { input: { type: "string", ...schema } } });
  for (const input of taken) expect(ok(await service.run(spec, { input })).text).toBe(input);
  for (const input of refused) problem(await service.run(spec, { input }), "invalid_input");
});

test("a timeout above limits.run_ms is warned of, in a spec and in a budget", async () => {
  const warning = { code: "timeout_capped", message: expect.stringContaining("limits.run_ms (600000)") };
  expect((await service.check(gives({ output: 1 }, { timeout_ms: 600_001 }))).warnings).toMatchObject([warning]);
  const run = async (timeout_ms) => ok(await service.run(gives({ output: 1 }), {}, { budget: { timeout_ms } }));
  expect((await run(600_001)).warnings).toEqual([warning]);
  expect((await run(600_000)).warnings).toBeUndefined();
});
