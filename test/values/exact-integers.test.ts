import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromJson, toJson } from "../../schemas/json-text.js";
import { gives, ok, problem, until } from "../support/client.js";
import { useService } from "../support/service.js";
import { tries } from "../support/tries.js";

const program = fileURLToPath(new URL("digits-server.mjs", import.meta.url));
const service = useService(({ api }) => ({
  file: {
    mcp_servers: { stdio: { argv: [process.execPath, program, "stdio"] }, http: { url: `${api.url}/mcp` } },
    commands: { cat: { argv: ["cat"] } },
  },
}));
const { send, open } = service;

const id = 7300000000000000123n;
const large = fc
  .tuple(
    fc.oneof(fc.bigInt(2n ** 53n, 2n ** 53n + 9n), fc.bigInt(2n ** 53n, 2n ** 64n), fc.bigInt(2n ** 64n, 10n ** 40n)),
    fc.boolean(),
  )
  .map(([size, negative]) => (negative ? -size : size));

const run = (chain, inputs = {}, more = {}) => send("POST", "/v1/runs", toJson({ chain, inputs, ...more }));
const raw = (text) => (_, response) => response.writeHead(200, { "content-type": "application/json" }).end(text);
/** The digits as a JSON number, which neither a string nor a rounded number would match. */
const holds = (text, name, integer) => expect(text).toMatch(new RegExp(`"${name}":${integer}[,}]`));

test("any value is the same after it has been written and read, and ordinary ones are written as JSON writes them", () => {
  fc.assert(
    fc.property(fc.jsonValue(), large, (value, integer) => {
      const text = JSON.stringify(value);
      expect(toJson(fromJson(text))).toBe(text);
      const mixed = `{"__proto__":${integer},"a":[${text},"\\\\\\" ${integer}",0.${integer < 0 ? -integer : integer}e0,${integer}]}`;
      const read = fromJson(mixed);
      expect(toJson(read)).toBe(mixed.replace(/0\.\d+e0/, (fraction) => String(Number(fraction))));
      expect(fromJson(toJson(read))).toEqual(read);
    }),
    tries(300),
  );
});

test("an integer keeps its digits from a request, through APIs, a model, code and a command, to the store, a stream and a webhook", async () => {
  const steps = [
    { type: "http", name: "find", url: `${service.api.url}/orders/{{order}}`, query: { o: "{{order}}" } },
    { type: "llm", name: "read", prompt: "Order {{steps.find.output.id}}", outputs: { found: { type: "integer" } } },
    { type: "code", name: "script", with: { found: "{{found}}" }, source: "({ same: inputs.found })" },
    { type: "command", name: "echo", command: "cat", stdin: "{{steps.script.output.same}}" },
    { type: "http", method: "POST", url: `${service.api.url}/refunds`, body: { id: "{{ int(steps.echo.output) }}" } },
    gives({ last: "{{steps.script.output.same}}", next: "{{order + 1}}" }),
  ];
  const name = await service.define({ type: "pipeline", inputs: { order: { type: "integer" } }, steps });
  const modes = fc.constantFrom("blocking", "streaming", "background");
  await fc.assert(
    fc.asyncProperty(large, modes, fc.boolean(), async (order, mode, asYaml) => {
      service.api.reset();
      service.api.answer(raw(`{"id": ${order}}`));
      service.model.script(`{"found": ${order}}`);
      const more = {
        response_mode: mode,
        ...(mode === "background" && { webhook: { url: `${service.api.url}/hook` } }),
      };
      const body = asYaml ? `inputs:\n  order: ${order}\n<<: ${toJson(more)}` : toJson({ inputs: { order }, ...more });
      const headers = { "content-type": asYaml ? "application/yaml" : "application/json" };
      let told = await (await open("POST", `/v1/chains/${name}/runs`, body, { headers })).text();
      const runId = /"id":"([^"]+)"/.exec(told)[1];
      if (mode === "background") told = (await until(() => service.api.requests[2])).body;

      const [find, refund] = service.api.requests;
      expect([find.path, find.query.o, refund.body]).toEqual([`/orders/${order}`, `${order}`, `{"id":${order}}`]);
      expect(service.model.calls.at(-1).text).toContain(`Order ${order}`);
      const stored = await Promise.all(
        [`/v1/runs/${runId}`, `/v1/runs/${runId}/steps`].map((path) => send("GET", path)),
      );
      for (const text of [told, ...stored.map(({ text }) => text)]) {
        holds(text, "last", order);
        holds(text, "next", order + 1n);
      }
    }),
    tries(12),
  );
});

test("a run that waits goes on with the same digits after a restart", async () => {
  const steps = [{ type: "approval", message: "Refund?" }, gives({ output: "{{order}}", of: "{{vars.customer}}" })];
  const waiting = ok(await run({ type: "pipeline", steps }, { order: id }, { vars: { customer: id + 1n } }));
  await service.restart();
  ok(await send("POST", `/v1/runs/${waiting.id}/resume`, { approved: true }));
  const { text } = await send("GET", `/v1/runs/${waiting.id}?wait_ms=20000`);
  holds(text, "output", id);
  holds(text, "of", id + 1n);
});

test("a spec keeps its digits, and its schemas tell neighbours apart", async () => {
  const spec = `type: transform\ninputs: {n: {type: integer, enum: [${id}, ${id + 2n}], maximum: ${id + 1n}}}\noutput: {n: "{{n}}", own: 0x${id.toString(16)}}`;
  ok(await send("PUT", "/v1/chains/digits", spec, { headers: { "content-type": "application/yaml" } }));
  holds((await send("GET", "/v1/chains/digits")).text, "own", id);
  expect((await send("GET", "/v1/chains/digits/openapi.json")).text).toContain(`${id}`);
  const given = (n) => send("POST", "/v1/chains/digits/runs", toJson({ inputs: { n } }));
  holds((await given(id)).text, "n", id);
  expect(problem(await given(id + 1n), "invalid_input").detail).toContain(`not ${id + 1n}`);
  expect(problem(await given(id + 2n), "invalid_input").detail).toContain(`at most ${id + 1n}`);
});

test("an integer of more than a thousand digits is refused, with its place", async () => {
  const reply = await send("POST", "/v1/runs", `{"inputs": {"n": ${"7".repeat(1001)}}}`);
  expect(problem(reply, "invalid_request").detail).toMatch(/column 18.*at most 1000 digits/);
});

test.each(["1e400", "-2.5E+309", `${"7".repeat(400)}.5`, `${"7".repeat(250)}e99`])(
  "a number that no float holds is refused, with its place: %#",
  async (number) => {
    const reply = await send("POST", "/v1/runs", `{"inputs": {"n": ${number}}}`);
    expect(problem(reply, "invalid_request").detail).toMatch(/column 18.*at most 1.79e308/);
  },
);

test("the largest floats and integers pass, as does text that looks like a larger one", async () => {
  const n = [1.7e308, 10n ** 400n + 1n, "is 1e400 large?"];
  const chain = { type: "transform", output: { n: "{{n}}" } };
  expect(fromJson((await send("POST", "/v1/runs", toJson({ chain, inputs: { n } }))).text).outputs).toEqual({ n });
});

test("a model's number that no float holds goes back with its fault", async () => {
  service.model.script('{"n": 1e400}', '{"n": 4}');
  const chain = { type: "llm", signature: "q -> n: float" };
  expect(ok(await send("POST", "/v1/runs", { chain, inputs: { q: "?" } })).outputs).toEqual({ n: 4 });
  expect(JSON.stringify(service.model.calls.at(-1))).toContain("at most 1.79e308");
});

test("a plan's integer reaches its tool", async () => {
  const tools = { find: { type: "http", url: `${service.api.url}/orders/{{order}}` } };
  service.model.script(
    `{"actions": [{"id": "a", "tool": "find", "inputs": {"order": ${id}}}]}`,
    { actions: [] },
    "Found.",
  );
  ok(await run({ type: "orchestrator", tools }, { input: "Find it" }));
  expect(service.api.requests[0].path).toBe(`/orders/${id}`);
});

describe("MCP", () => {
  test.each(["stdio", "http"])("a server on %s is sent the digits, and its own are kept", async (server) => {
    const { answer } = await import("./digits-server.mjs");
    service.api.answer(({ body }, response) => {
      const text = body && answer(body);
      if (!text) return response.writeHead(body ? 202 : 405).end();
      response.writeHead(200, { "content-type": "text/event-stream" });
      const event = `id: ${id}\ndata: ${text}\n\n`;
      const cut = event.lastIndexOf("0123");
      response.write(event.slice(0, cut), () => response.end(event.slice(cut)));
      return response;
    });
    holds((await run({ type: "mcp", server, tool: "same", arguments: { n: id } })).text, "n", id);
  });

  test("a chain that is called as a tool takes and gives the digits", async () => {
    const name = await service.define(toJson(gives({ n: "{{n}}" }, { inputs: { n: { const: id } } })));
    const headers = { accept: "application/json, text/event-stream" };
    const rpc = async (method, params) =>
      (await send("POST", "/mcp", toJson({ jsonrpc: "2.0", id: 1, method, params }), { headers })).text;
    holds(await rpc("tools/call", { name, arguments: { n: id } }), "n", id);
    holds(await rpc("tools/list", {}), "const", id);
  });
});

describe("code", () => {
  const code = (source) => run({ type: "code", inputs: { id: {} }, source }, { id });

  test.each([
    "inputs.id + 1",
    "Number(inputs.id)",
    '"/orders/" + Number(inputs.id)',
    "console.log(Number(inputs.id))",
    "2 ** 53 + 1",
    `JSON.parse("[${id}]")`,
  ])("fails where %s would round", async (source) => {
    expect(problem(await code(source), "tool_failed").detail).toMatch(/BigInt/i);
  });

  test("writes its digits as JSON", async () => {
    const source = '[JSON.stringify(inputs), JSON.stringify([inputs.id + 1n, 1], (_, v) => (v === 1 ? "one" : v), 1)]';
    expect(ok(await code(source)).outputs.output).toEqual([`{"id":${id}}`, `[\n ${id + 1n},\n "one"\n]`]);
  });

  test("calculates with BigInt, and may give a round number", async () => {
    expect(ok(await code("[inputs.id + 1n, 2e18]")).outputs.output).toEqual([`${id + 1n}`, 2e18]);
  });
});
