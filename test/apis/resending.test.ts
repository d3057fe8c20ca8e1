import { describe, expect, onTestFinished, test } from "vitest";
import { llm, order, ordered, pipeline } from "../runs/specs.js";
import { sendJson } from "../support/api-server.js";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";

const service = useService();
const { run } = service;
const pay = (more = {}, item = "pen") => order(service.api, item, more);
const keyed = { idempotency_header: "Idempotency-Key" };
const keysOf = (api) => api.requests.map(({ headers }) => headers["idempotency-key"]);
/** Each request's key, as the position of the first request that had it. */
const keys = () => keysOf(service.api).map((key, _, all) => all.indexOf(key));

/** The API answers in turn with these statuses, or drops the connection, or hangs; and then with 200. */
function answers(...turns) {
  service.api.answer((_, response) => {
    const [turn = 200, headers = {}] = [turns.shift()].flat();
    if (turn === "drop") response.destroy();
    else if (turn !== "hang") response.writeHead(turn, headers).end("{}");
  });
}

describe("retry_status", () => {
  test("has a retry send a POST again, once Retry-After has passed", async () => {
    answers([429, { "retry-after": "2.2" }]);
    const started = Date.now();
    ok(await run(pay({ retry_status: [429], max_attempts: 2 })));
    expect([ordered(service.api), Date.now() - started >= 2190]).toEqual([["pen", "pen"], true]);
  });

  test("leaves a run without effects, and gives up where Retry-After is past the deadline", async () => {
    answers([429, { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }]);
    const { run_id, detail } = problem(await run(pay({ retry_status: [429], max_attempts: 2 })), "tool_failed");
    expect([detail.includes("status 429"), (await service.settled(run_id)).had_effects]).toEqual([true, undefined]);
  });

  test.each([
    ["another status", [503]],
    ["the page that the POST redirected to", [[303, { location: "/receipt" }], 429]],
  ])("does not hold for %s", async (_, turns) => {
    answers(...turns);
    problem(await run(pay({ retry_status: [429], max_attempts: 2 })), "tool_failed");
    expect(ordered(service.api)).toEqual(["pen"]);
  });

  test("holds for api too", async () => {
    answers(429);
    const written = { method: "POST", url: "/orders", body: { item: "pen" } };
    service.model.script(written, written, "Ordered.");
    const spec = { type: "api", api_docs: service.api.url, methods: ["POST"], retry_status: [429], max_attempts: 2 };
    expect(ok(await run(spec, { input: "A pen" })).outputs.api_status).toBe(200);
  });
});

describe("idempotency_header", () => {
  test("sends a call again when its answer is lost, and waits while the first is at work", async () => {
    answers("drop", 409);
    const { had_effects, outputs } = ok(await run(pay(keyed)));
    expect([keys(), had_effects, outputs.status]).toEqual([[0, 0, 0], true, 200]);
    expect(keysOf(service.api)[0]).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  });

  test("has one key for every try, and the run replays as it went", async () => {
    answers(429, 503, "hang");
    const { id } = ok(await run(pay({ ...keyed, retry_status: [429], max_attempts: 4, timeout_ms: 1500 })));
    ok(await service.send("POST", `/v1/runs/${id}/replay`, { offline: true }));
    expect(keys()).toEqual([0, 0, 0, 0]);
  });

  test("has another key for every other call, however alike they are", async () => {
    const chain = await service.define(pipeline(pay(keyed), { type: "map", over: [1, 1], chain: pay(keyed) }));
    ok(await run(chain));
    ok(await run(chain));
    expect(keys()).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test("does not send again what has been answered, nor hold up the calls after it", async () => {
    answers(503);
    service.model.script(errorReply(400), "Fine.");
    const { warnings } = ok(await run({ ...pipeline(pay(keyed), llm("?"), pay(keyed, "ink")), max_attempts: 3 }));
    expect([keys(), warnings]).toEqual([[0, 0, 2], undefined]);
  });

  test("does not let a retry make a different call in place of one that may have worked", async () => {
    answers(503);
    service.model.script("pen", "a pen");
    problem(await run({ ...pipeline(llm("?"), pay(keyed, "{{input}}")), max_attempts: 2 }), "request_not_allowed");
  });

  test.each(["SIGKILL", "SIGTERM"])(
    "finishes a call that %s cut short",
    async (signal) => {
      const world = await createWorld(() => ({ file: { limits: { takeover_ms: 1000, shutdown_ms: 200 } } }));
      let replica = await startProcess(world);
      onTestFinished(async () => {
        await replica.stop();
        await world.close();
      });
      world.api.answer((_, response) => (world.api.requests.length === 1 ? undefined : sendJson(response, 201, {})));
      const id = await replica.submit(order(world.api, "x".repeat(20_000), keyed));
      await until(() => world.api.requests.length);
      await replica.stop(signal);
      replica = await startProcess(world);
      expect((await replica.settled(id)).outputs.status).toBe(201);
      const [first, ...again] = world.api.requests.map(({ headers, body }) => [headers["idempotency-key"], body]);
      expect(again).toEqual([first]);
    },
    90_000,
  );
});

test("response_headers gives those headers, in lower case, and keeps no others", async () => {
  answers([200, { Link: "</next>", "x-other": "not kept" }]);
  const page = { type: "http", url: service.api.url, response_headers: ["Link", "ETag"] };
  const { id, outputs } = ok(await run(pipeline(page, gives({ headers: "{{headers}}" }))));
  expect(outputs.headers).toEqual({ link: "</next>" });
  expect(JSON.stringify(await service.steps(id))).not.toContain("not kept");
});
