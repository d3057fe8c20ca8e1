import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { withMcpTools } from "../../src/service/catalog/mcp-tools.js";
import { allEvents, ok, problem, textOf } from "../support/client.js";
import { useService } from "../support/service.js";
import { act, echo, lastPlan, orchestrator, plan } from "./plans.js";

const [admin, runner] = ["a", "r"].map((letter) => letter.repeat(32));
const argv = [process.execPath, fileURLToPath(new URL("../mcp/tool-server.mjs", import.meta.url)), "stdio"];
const service = useService(() => ({
  env: { CHAINYARD_API_KEY: admin },
  headers: { authorization: `Bearer ${admin}` },
  file: {
    keys: [{ key: runner, namespace: "default", scopes: ["run"] }],
    mcp_servers: { kit: { argv }, foreign: { argv, namespaces: ["other"] } },
  },
}));
const orchestrate = (body, headers = {}) =>
  service.send("POST", "/v1/orchestrate", { query: "Why?", ...body }, { headers });
const asRunner = { authorization: `Bearer ${runner}` };

describe("POST /v1/orchestrate", () => {
  test("a key that may only run uses stored chains, under their names", async () => {
    await service.define(echo, "parrot");
    service.model.script(lastPlan(act("a", "parrot", { input: "hi" })), "Hi.");
    const run = ok(await orchestrate({ available_tasks: ["parrot@1"], metadata: { a: "b" } }, asRunner));
    expect(run).toMatchObject({
      text: "Hi.",
      metadata: { a: "b" },
      outputs: { actions: [{ outputs: { output: "hi" } }] },
    });
    expect(service.model.calls[0].text).toContain(echo.description);
  });

  test.each([[{ tools: { echo } }], [{ mcp_servers: ["kit"] }], [{ fallback: echo }]])(
    "%j needs write",
    async (body) => {
      problem(await orchestrate(body, asRunner), "forbidden");
    },
  );

  test("streams, and shows history only when asked to", async () => {
    const body = { query: "Where?", tools: { echo }, history: "I live in Tromsø", response_mode: "streaming" };
    service.model.script(plan(), "Unknown.", plan(), "North.");
    expect(textOf(await allEvents(service.open("POST", "/v1/orchestrate", body)))).toBe("Unknown.");
    await allEvents(service.open("POST", "/v1/orchestrate", { ...body, use_history: true }));
    expect(service.model.calls.map(({ text }) => text.includes("Tromsø"))).toEqual([false, false, true, true]);
  });

  test("a repeat with an idempotency key gets the first run", async () => {
    service.model.script(plan(), "Once.");
    const send = async () => ok(await orchestrate({ tools: { echo } }, { "idempotency-key": "k" })).id;
    expect(await send()).toBe(await send());
  });

  test.each([
    [{ available_tasks: ["nowhere"] }, "invalid_chain", "not stored"],
    [{ available_tasks: ["echo"], tools: { echo } }, "invalid_request", 'called "echo" too'],
    [{ max_step: 3 }, "invalid_request", '"max_steps"'],
    [{ tools: { echo }, datapipe: ["ecko"] }, "invalid_chain", 'Did you mean "echo"'],
  ])("refuses %j", async (body, code, reason) => {
    expect(problem(await orchestrate(body), code).detail).toContain(reason);
  });
});

describe("mcp_servers", () => {
  const spec = { type: "orchestrator", mcp_servers: ["kit"], datapipe: ["flood"] };

  test("are replaced by their tools when a spec is stored, and neither form changes when it is sent again", async () => {
    const stored = ok(await service.send("PUT", "/v1/chains/kitted", spec));
    expect(stored.spec.tools.add).toMatchObject({ type: "mcp", server: "kit", tool: "add", idempotent: true });
    expect(stored.spec.tools.crash.idempotent).toBeUndefined();
    for (const again of [spec, stored.spec])
      expect((await service.send("PUT", "/v1/chains/kitted", again)).status).toBe(200);
  });

  test("give tools whose arguments the planner writes as inputs, checked against the server's schema", async () => {
    const sums = [act("a", "add", { a: 1, b: 2 }), act("b", "add", { a: "$a.sum", b: 4 })];
    service.model.script(plan(act("a", "add", { a: "one" })), lastPlan(...sums), "Seven.");
    expect(ok(await orchestrate(spec)).outputs.actions[1].outputs.output).toEqual({ sum: 7 });
    expect(service.model.calls[1].text).toMatch(/"b" is missing.*"a" must be a number/);
  });

  test("of another namespace look as if they did not exist", async () => {
    const { errors } = await service.check({ ...spec, mcp_servers: ["kit", "foreign"] });
    expect(errors).toMatchObject([{ path: "/mcp_servers/1", code: "unknown_mcp_server" }]);
  });

  test("do not offer a tool bare that the spec pins, nor replace one of the spec's own", async () => {
    const inputs = { a: {}, b: {} };
    const tools = { addOne: { type: "mcp", server: "kit", tool: "add", inputs, with: { b: 1 } }, hang: echo };
    const nested = { type: "pipeline", steps: [{ ...spec, tools }] };
    const stored = ok(await service.send("PUT", "/v1/chains/nested", nested)).spec.steps[0];
    expect(Object.keys(stored.tools)).toEqual(["addOne", "hang", "crash", "flood", "kit_hang", "refuse", "whoami"]);
  });

  test("may have schemas outside the subset, unfit defaults, optional arguments and reserved names", async () => {
    const properties = {
      steps: { $ref: "#/$defs/tree" },
      default: { type: "string", default: null, pattern: "(?=x)", "x-order": 1, strange: true },
    };
    const inputSchema = { type: "object", properties, $defs: { tree: { items: { $ref: "#/$defs/tree" } } } };
    const listTools = async () => [{ name: "whoami", inputSchema, readOnly: false, idempotent: false }];
    const expanded = await withMcpTools(orchestrator({}, { mcp_servers: ["kit"] }), ["kit"], { listTools });
    service.model.script(lastPlan(act("a", "whoami", { steps: [] })), "You.");
    const { id } = ok(await service.run(expanded, { input: "?" }));
    expect((await service.steps(id))[1].calls[0].request.arguments).toEqual({ steps: [] });
    expect(service.model.calls[0].text).toContain('optional input "default": string');
  });
});
