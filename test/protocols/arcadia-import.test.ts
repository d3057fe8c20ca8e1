import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, it } from "vitest";
import { allEvents, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";
import { application, fixture, object } from "./manifests.js";

const keys = { admin: "admin-key-0123456789", shop: "shop-key-0123456789", runner: "runner-key-0123456789" };
const headers = { authorization: `Bearer ${keys.admin}`, namespace: "" };
const service = useService(() => ({
  env: { CHAINYARD_API_KEY: keys.admin },
  file: {
    models: { scripted: {}, abacus: { id: "abacus-2" } },
    keys: [
      { key: keys.shop, namespace: "shop", scopes: ["write"] },
      { key: keys.runner, namespace: "shop", scopes: ["run"] },
    ],
  },
  headers,
}));
beforeEach(() => {
  headers.namespace = randomUUID();
});

const send = (body, more = {}) =>
  service.send("POST", "/v1/imports/arcadia", body, { headers: { "content-type": "application/yaml", ...more } });
const apply = async (...objects) => ok(await send(objects.map((each) => JSON.stringify(each)).join("\n---\n")));
const say = async (app_name, query, more = {}) => ok(await service.send("POST", "/chat", { app_name, query, ...more }));
const specOf = async (name) => (await service.get(`/v1/chains/${name}`)).spec;
const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");
const greeter = application("greeter", ["Prompt", "words"], ["LLMChain", "plain"]);
const words = (userMessage) => object("Prompt", "words", { userMessage });

describe("an imported application", () => {
  it("of an LLMChain keeps its prompt, model fields and memory, in its own namespace", async () => {
    const { data } = ok(await send(fixture("tutor")));
    expect(data).toMatchObject([{ namespace: "school", name: "tutor", version: 1 }]);
    expect(data[0].warnings.map(({ path }) => path)).toEqual(["/0/spec/prologue", "/0/spec/nodes/2", "/2/spec/topK"]);
    expect(ok(await send(fixture("tutor"))).data[0].version).toBe(1);

    service.model.script("a1", "a2", "a3");
    const { conversation_id } = await say("tutor", "q1", { app_namespace: "school" });
    for (const query of ["q2", "{{q3}}"]) await say("tutor", query, { app_namespace: "school", conversation_id });
    const { body, text } = service.model.calls[2];
    expect(body).toMatchObject({ model: "abacus-2", temperature: 0.2, top_p: 0.9, seed: 7, stop: ["QED"] });
    expect(body.max_tokens ?? body.max_completion_tokens).toBe(2048);
    const [, date, weekday] = /^Be patient. Today is (\S+) (\w+)\.\nq2\na2\nExplain: \{\{q3\}\}$/.exec(text);
    expect(new Date(date).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" })).toBe(weekday);
  });

  it("of a RetrievalQAChain gets its knowledge base, and answers from it with references", async () => {
    const result = ok(await send(fixture("handbook")));
    expect(result.knowledge).toEqual([{ namespace: headers.namespace, name: "policies" }]);
    expect(messagesOf(result)).toContain("fileGroups");
    expect(messagesOf(result.data[0])).toMatch(/not reranked[\s\S]*no documents yet/);
    expect(await service.get("/v1/knowledge/policies")).toMatchObject({ chunk_size: 400, chunk_overlap: 40 });
    expect(await specOf("handbook")).toMatchObject({ top_k: 2, score_threshold: 0.1, memory: { max_tokens: 4000 } });
    expect((await say("handbook", "shoes")).message).toBe("手册里没有。");

    const content = "Shoes can be returned within thirty days.";
    ok(
      await service.send("PUT", "/v1/knowledge/policies/documents/returns.txt", content, {
        headers: { "content-type": "text/plain" },
      }),
    );
    expect(ok(await send(fixture("handbook"))).knowledge).toEqual([]);
    service.model.script("Thirty days.", "Thirty days.");
    const references = [{ content, file_name: "returns.txt", score: expect.any(Number) }];
    expect(await say("handbook", "Return shoes?")).toMatchObject({ message: "Thirty days.", references });
    expect(service.model.calls[0].text).toBe(`Rules: [1] returns.txt\n${content}\nAsked: Return shoes?\n`);
    const request = { app_name: "handbook", query: "Return shoes?", response_mode: "streaming" };
    expect((await allEvents(service.open("POST", "/chat", request))).at(-1).data).toMatchObject({
      message: "",
      references,
    });
  });

  it("of an APIChain asks its API the prompt's question", async () => {
    const apiDoc = `GET ${service.api.url}/tides?port={{name}}`;
    await apply(
      application("tides", ["Prompt", "words"], ["APIChain", "sea"]),
      words("Briefly: {{.question}}"),
      object("APIChain", "sea", { apiDoc }),
    );
    service.model.script({ method: "GET", url: `${service.api.url}/tides?port=Oslo` }, "At noon.");
    expect((await say("tides", "High tide?")).message).toBe("At noon.");
    expect(service.api.requests).toMatchObject([{ path: "/tides", query: { port: "Oslo" } }]);
    for (const { text } of service.model.calls)
      for (const part of [apiDoc, "Briefly: High tide?"]) expect(text).toContain(part);
  });

  it("uses the default model in place of one that is not configured, and says so", async () => {
    const { data } = await apply(object("LLMChain", "alone", { model: "glm-4", seed: null }));
    expect(data).toMatchObject([{ name: "alone", warnings: [{ path: "/0/spec/model", code: "unknown_model" }] }]);
    expect(await specOf("alone")).toEqual({ type: "llm", temperature: 0.7, max_tokens: 2048, memory: { window: 5 } });
  });

  it("names whatever is not carried over", async () => {
    const app = application("odd", ["DocumentLoader", "files"], ["Prompt", "words"], ["LLMChain", "plain"]);
    app.spec.nodes.push({
      name: "astray",
      displayName: "Lost",
      ref: { kind: "Prompt", name: "other", namespace: "far" },
    });
    const chain = { ...object("LLMChain", "plain", { memory: { summary: true } }), temperature: 0 };
    const result = await apply(
      app,
      words("Hm {{.history}} {{.mood}}"),
      chain,
      object("Secret", "token"),
      object("Promt", "typo"),
    );
    for (const text of [
      "DocumentLoader",
      '"far"',
      "does not lead",
      "memory.summary",
      "{{.history}}",
      "{{.mood}}",
      "{{.question}}",
      "displayName",
    ])
      expect(messagesOf(result.data[0])).toContain(text);
    expect(messagesOf(result)).toMatch(/temperature outside spec[\s\S]*Secret "token"[\s\S]*Did you mean "Prompt"/);
  });
});

describe("objects", () => {
  it("are remembered across a restart, for an application that follows", async () => {
    const first = await apply(words("Greet {{.question}}"));
    expect([first.data, messagesOf(first)]).toEqual([[], expect.stringContaining("remembered")]);
    await service.restart();
    const { data } = await apply(greeter);
    expect(data[0].warnings).toMatchObject([
      { code: "missing_object", message: expect.stringContaining('LLMChain "plain"') },
    ]);
    expect((await specOf("greeter")).prompt).toBe("Greet {{input}}");
  });

  it("update the applications that refer to them, and no other", async () => {
    await apply(greeter, application("other", ["LLMChain", "apart"]));
    expect((await apply(object("LLMChain", "plain", { temperature: 0 }))).data).toMatchObject([
      { name: "greeter", version: 2 },
    ]);
    expect((await specOf("greeter")).temperature).toBe(0);
  });

  it("neither replace a chain that was edited nor bring back one that was deleted", async () => {
    await apply(greeter);
    await service.define({ type: "llm", prompt: "Mine: {{input}}" }, "greeter");
    expect(await apply(words("New {{.question}}"))).toMatchObject({
      data: [],
      warnings: [{ message: expect.stringContaining("edited") }],
    });
    ok(await service.send("DELETE", "/v1/chains/greeter"));
    expect((await apply(words("Newer {{.question}}"))).data).toEqual([]);
    expect((await apply(greeter)).data[0].version).toBe(3);
  });

  it("that are sent at the same time find each other", async () => {
    await Promise.all([apply(greeter), apply(words("Greet {{.question}}"))]);
    expect((await specOf("greeter")).prompt).toBe("Greet {{input}}");
  });

  it("may come in a List, as JSON or in UTF-16", async () => {
    const list = JSON.stringify(
      { apiVersion: "v1", kind: "List", items: [object("LLMChain", "listed", { topK: 1 })] },
      null,
      "\t",
    );
    const { data } = ok(await send(Buffer.from(`\ufeff${list}`, "utf16le"), { "content-type": "application/json" }));
    expect(data).toMatchObject([{ name: "listed", warnings: [{ path: "/0/items/0/spec/topK" }] }]);
  });
});

describe("an import that is refused", () => {
  const astray = object("Application", "astray", {
    nodes: [{ name: "a", ref: { kind: "LLMChain", name: "c" }, nextNodeName: ["b"] }],
  });

  it.each([
    ["invalid_request", "/3/spec/temperature", object("LLMChain", "hot", { temperature: "high" })],
    ["invalid_request", "/3/kind", object("Application.", "slip")],
    ["invalid_request", "/3/metadata/name", object("LLMChain", "two words")],
    ["invalid_request", "/3/spec/userMessage", object("Prompt", "open", { userMessage: "{{.question" })],
    ["invalid_chain", "/3/spec/nodes/0", application("lost", ["APIChain", "nowhere"])],
    ["invalid_chain", "/3/spec/nodes", application("agent", ["Agent", "smith"])],
    ["invalid_chain", "/3/spec/nodes/0/nextNodeName", astray],
    ["invalid_chain", "/3", object("APIChain", "vague", { apiDoc: "Ask the API." })],
    ["invalid_chain", "/3", object("LLMChain", "greeter")],
  ])("is %s at %s, and stores nothing", async (code, path, faulty) => {
    const reply = await send([greeter, words("Kept? {{.question}}"), object("KnowledgeBase", "shelf"), faulty]);
    expect(problem(reply, code).errors[0].path).toBe(path);
    expect([(await service.get("/v1/chains")).data, (await service.get("/v1/knowledge")).data]).toEqual([[], []]);
    await apply(greeter);
    expect((await specOf("greeter")).prompt).toBeUndefined();
  });

  it.each([
    ["", /no manifest/],
    ["kind: Prompt\n---\nkind: [", /line 3/],
    [fixture("tutor").replaceAll("\n", ""), /--data-binary/],
  ])("says what is wrong with its text (%#)", async (text, detail) => {
    expect(problem(await send(text), "invalid_request").detail).toMatch(detail);
  });

  it("for a key's lack of the namespace or the scope is forbidden", async () => {
    const as = (key) => ({ authorization: `Bearer ${key}`, namespace: "shop" });
    problem(await send(fixture("tutor"), as(keys.shop)), "forbidden");
    problem(await send(fixture("handbook"), as(keys.runner)), "forbidden");
    expect(ok(await send(fixture("handbook"), as(keys.shop))).data[0].namespace).toBe("shop");
  });
});
