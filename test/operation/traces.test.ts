import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { sendJson } from "../support/api-server.js";
import { clientOf, gives, ok, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { createWorld, startInProcess, useService } from "../support/service.js";
import { outline, startCollector } from "./collector.js";

const callersSpan = "00f067aa0ba902b7";
const llm = { type: "llm" };

function newTrace(flags = "01") {
  const id = randomBytes(16).toString("hex");
  return { id, headers: { traceparent: `00-${id}-${callersSpan}-${flags}` } };
}

/** An MCP server that answers each call with the `_meta` that it was sent. */
function echoMeta({ method: verb, body }, response) {
  if (verb !== "POST") return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(body);
  if (id === undefined) return response.writeHead(202).end();
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "e", version: "1" } },
    "tools/call": { content: [{ type: "text", text: params?._meta?.traceparent }] },
  }[method];
  return { jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No such method" } }) };
}

describe("with an exporter", async () => {
  const collector = await startCollector();
  afterAll(() => collector.close());
  const service = useService(({ api }) => ({
    env: { ...collector.env, OTEL_SERVICE_NAME: "shop", OTEL_EXPORTER_OTLP_HEADERS: "x-token=a%20b" },
    file: { mcp_servers: { echo: { url: `${api.url}/mcp` } } },
  }));

  /** The spans of the executions that match, once there are so many of them. */
  async function executions(matches, count = 1) {
    const find = () => collector.spans().filter((span) => span.name.startsWith("invoke_workflow") && matches(span));
    await until(() => find().length >= count);
    const roots = find();
    const spans = collector.spans().filter(({ traceId }) => traceId === roots[0].traceId);
    return { roots, spans, outlines: roots.map((root) => outline(spans, root)) };
  }
  const ofRun = (id, count = 1) => executions(({ attributes }) => attributes["chainyard.run.id"] === id, count);

  it("sends a span for the run, each step and each call, under the caller's, and passes each call's on", async () => {
    const steps = [
      { ...llm, temperature: 0.5 },
      { type: "http", url: `${service.api.url}/find/{{input}}` },
    ];
    await service.define({ type: "pipeline", steps }, "lookup");
    service.model.script("private-answer");
    const trace = newTrace();
    const { id } = ok(await service.run("lookup", { input: "private-question" }, {}, trace));

    const { roots, spans, outlines } = await ofRun(id);
    expect(outlines).toEqual(["invoke_workflow lookup [step pipeline [step llm [chat scripted], step http [GET]]]"]);
    expect(roots[0]).toMatchObject({
      traceId: trace.id,
      parentSpanId: callersSpan,
      resource: { "service.name": "shop" },
    });
    const [chat, get] = ["chat scripted", "GET"].map((name) => spans.find((span) => span.name === name));
    expect(chat.attributes).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "scripted",
      "gen_ai.request.temperature": 0.5,
      "gen_ai.response.finish_reasons": ["stop"],
      "gen_ai.usage.input_tokens": 10,
      "gen_ai.usage.output_tokens": 5,
    });
    expect(get.attributes).toMatchObject({ "http.response.status_code": 200, "server.port": service.api.port });
    expect(service.model.calls[0].headers.traceparent).toBe(`00-${trace.id}-${chat.spanId}-01`);
    expect(service.api.requests[0].headers.traceparent).toBe(`00-${trace.id}-${get.spanId}-01`);
    expect(collector.requests[0]).toMatchObject({ path: "/v1/traces", headers: { "x-token": "a b" } });
    expect(JSON.stringify(collector.requests)).not.toMatch(/private-|sk-test/);
  });

  it("keeps concurrent branches and a ref's steps under their own parents", async () => {
    service.model.always("ok");
    const branches = { a: llm, b: { type: "ref", chain: await service.define(llm) } };
    const { id } = ok(await service.run({ type: "parallel", branches }, { input: "x" }));
    const [whole] = (await ofRun(id)).outlines;
    expect(whole).toContain("step ref [step llm [chat scripted]]");
    expect(whole.match(/step llm \[chat scripted\]/g)).toHaveLength(2);
  });

  it("marks a failure by its code, never by its message", async () => {
    service.model.script(errorReply(400, "private-complaint"));
    const { spans } = await ofRun((await service.run(llm, { input: "x" })).body.run_id);
    expect(spans.map(({ status, attributes }) => [status.code, attributes["error.type"]])).toEqual(
      Array(3).fill([2, "model_failed"]),
    );
    expect(JSON.stringify(spans)).not.toContain("private-");
  });

  it("times the first text of a streamed call", async () => {
    service.model.script("Hello there");
    const { spans } = await ofRun((await service.stream(llm, { input: "x" }))[0].data.run.id);
    expect(spans[0].attributes["gen_ai.response.time_to_first_chunk"]).toBeGreaterThanOrEqual(0);
  });

  it.each([
    ["a caller's", newTrace()],
    ["its own", {}],
  ])("stays in %s trace through the queue and a wait, and repeats no span", async (_, trace) => {
    service.model.script("draft");
    const steps = [gives({ output: "x" }), llm, { type: "approval", message: "Send?" }, gives({ output: "sent" })];
    const { id } = ok(await service.run({ type: "pipeline", steps }, {}, { response_mode: "background" }, trace));
    await service.settled(id);
    await service.restart();
    ok(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true }));

    const { roots, outlines } = await ofRun(id, 2);
    expect(outlines).toEqual([
      "invoke_workflow [step pipeline [step transform, step llm [chat scripted], step approval]]",
      "invoke_workflow [step pipeline [step approval, step transform]]",
    ]);
    expect(roots.map(({ traceId }) => traceId)).toEqual(Array(2).fill(trace.id ?? roots[0].traceId));
  });

  it("sends no span for a call that a replay answers from its recording", async () => {
    service.model.script("once");
    const { id } = ok(await service.run(llm, { input: "x" }));
    const replay = ok(await service.send("POST", `/v1/runs/${id}/replay`, {}));
    expect((await ofRun(replay.id)).outlines).toEqual(["invoke_workflow [step llm]"]);
  });

  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "plain", arguments: { input: "x" } } };
  it.each([
    ["chat", "/v1/chains/plain/chat", () => ({ message: "x" })],
    ["OpenAI", "/v1/chat/completions", () => ({ model: "plain", messages: [{ role: "user", content: "x" }] })],
    ["Arcadia", "/chat", () => ({ query: "x", app_name: "plain", response_mode: "blocking" })],
    ["MCP", "/mcp", () => call],
    ["MCP's _meta", "/mcp", (_meta) => ({ ...call, params: { ...call.params, _meta } })],
  ])("joins the trace of a caller by %s", async (way, path, bodyWith) => {
    await service.define(gives({ output: "{{input}}" }), "plain");
    const trace = newTrace();
    const headers = { accept: "application/json, text/event-stream", ...(way.includes("_meta") ? {} : trace.headers) };
    ok(await service.send("POST", path, bodyWith(trace.headers), { headers }));
    const { outlines } = await executions(({ traceId }) => traceId === trace.id);
    expect(outlines).toEqual(["invoke_workflow plain [step transform]"]);
  });

  it("tells an MCP server the span of its call", async () => {
    service.api.answer(echoMeta);
    const { id, text } = ok(await service.run({ type: "mcp", server: "echo", tool: "look" }));
    const { traceId, spanId } = (await ofRun(id)).spans.find(({ name }) => name === "execute_tool look");
    expect(text).toBe(`00-${traceId}-${spanId}-01`);
  });

  it("sends nothing of a trace that its caller does not sample, and says so to the model", async () => {
    service.model.always("ok");
    const trace = newTrace("00");
    ok(await service.run(llm, { input: "x" }, {}, trace));
    await ofRun(ok(await service.run(llm, { input: "x" })).id);
    expect(service.model.calls[0].headers.traceparent).toMatch(new RegExp(`^00-${trace.id}-\\w{16}-00$`));
    expect(collector.spans().filter(({ traceId }) => traceId === trace.id)).toEqual([]);
  });
});

describe("at shutdown", () => {
  /** One run on a service whose `.env` sets these variables, and whose batches would otherwise wait an hour. */
  async function runOnce(collector, variables) {
    const world = await createWorld();
    onTestFinished(() => Promise.all([world.close(), collector.close()]));
    const all = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: 3_600_000, ...variables };
    await writeFile(
      join(world.folder, ".env"),
      Object.entries(all)
        .map((pair) => pair.join("="))
        .join("\n"),
    );
    const running = await startInProcess({ ...world, env: { ...world.env, LOG_LEVEL: "warn" } });
    world.model.script("the answer");
    ok(
      await clientOf(() => running.url)
        .run(llm, { input: "the question" })
        .finally(() => running.stop()),
    );
    return running.logged.join("");
  }

  it("flushes, as protobuf unless told otherwise", async () => {
    const collector = await startCollector();
    await runOnce(collector, {});
    expect(collector.requests).toMatchObject([
      { headers: { "content-type": "application/x-protobuf" }, body: expect.stringContaining("chat scripted") },
    ]);
  });

  it("includes messages where the operator asks for them", async () => {
    const collector = await startCollector();
    await runOnce(collector, {
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: true,
    });
    const { attributes } = collector.spans()[0];
    expect(JSON.parse(attributes["gen_ai.input.messages"])).toEqual([
      { role: "user", parts: [{ type: "text", content: "the question" }] },
    ]);
    expect(attributes["gen_ai.output.messages"]).toContain("the answer");
  });

  it("logs that a collector refuses the spans, and fails no run for it", async () => {
    const collector = await startCollector();
    collector.answer((_, response) => sendJson(response, 401, {}));
    expect(await runOnce(collector, {})).toContain("Spans cannot be exported");
  });
});

describe("with no exporter", () => {
  const service = useService();
  const good = newTrace().headers.traceparent;

  it.each([
    [good, good],
    [`01${good.slice(2)}-more`, good],
    [`${good}-more`, undefined],
    [good.toUpperCase(), undefined],
    [`00-${"0".repeat(32)}-${callersSpan}-01`, undefined],
    ["nonsense", undefined],
  ])("passes a traceparent on only if it is well formed (%#)", async (traceparent, sent) => {
    service.model.script("ok");
    const { id } = ok(
      await service.run(llm, { input: "x" }, { response_mode: "background" }, { headers: { traceparent } }),
    );
    await service.settled(id);
    expect(service.model.calls[0].headers.traceparent).toBe(sent);
  });
});
