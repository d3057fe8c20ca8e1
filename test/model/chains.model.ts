import { readdirSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { ok, textOf } from "../support/client.js";
import { exampleOf } from "../support/examples.js";
import { useService } from "../support/service.js";
import { chatModelPath, embeddingModelPath, startLlamaServer } from "./real-models.js";

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.close())));

const inProcess = () => ({
  env: {
    OPENAI_BASE_URL: "",
    OPENAI_API_KEY: "",
    CHAINYARD_MODEL: chatModelPath,
    CHAINYARD_EMBEDDING_MODEL: embeddingModelPath,
  },
});

async function asProvider() {
  const server = await startLlamaServer({ contextSize: 4096 });
  servers.push(server);
  return { env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "", CHAINYARD_MODEL: "" } };
}

/** A small model's wording varies, so what it said is printed, and only what the service must ensure is asserted. */
describe.each([
  ["in the process", inProcess],
  ["on llama.cpp's server", asProvider],
])("with a real model %s", (where, configure) => {
  const service = useService(configure);

  async function bothWays(name, { spec, inputs }) {
    const blocking = ok(await service.run(spec, inputs));
    const events = await service.stream(spec, inputs);
    const streamed = events.at(-1).data.run;
    expect([streamed.status, streamed.error]).toEqual(["succeeded", undefined]);
    expect(textOf(events)).toBe(streamed.text);
    for (const [mode, run] of Object.entries({ blocking, streamed })) {
      console.log(`${name} ${where}, ${mode}: ${JSON.stringify(run.outputs)}`);
      expect(run.text.trim()).not.toBe("");
      expect(run.usage.output_tokens).toBeGreaterThan(0);
    }
    return [blocking, streamed];
  }

  test("a choice picks one of its labels, and the branch answers", async () => {
    for (const run of await bothWays("support-router", exampleOf("support-router")))
      expect(run.outputs.choice).toBe("billing");
  });

  test("a pipeline passes one answer on to the next call", async () => {
    for (const run of await bothWays("adder-namer", exampleOf("adder-namer"))) {
      const [, adder, namer] = await service.steps(run.id);
      expect(namer.inputs.input).toBe(adder.outputs.output);
    }
  });

  test("a comparison weighs its attempts", async () => {
    const example = exampleOf("second-opinion");
    for (const run of await bothWays("second-opinion", { ...example, spec: { ...example.spec, temperature: 0.2 } })) {
      expect(run.outputs.attempts.length).toBeGreaterThanOrEqual(2);
    }
  });

  test("an api chain writes a request, and answers from the response", async () => {
    const extract = "Furious 7 is a 2015 action film directed by James Wan. It stars Vin Diesel and Paul Walker.";
    service.api.answer(() => ({ query: { pages: [{ title: "Furious 7", index: 1, extract }] } }));
    const runs = await bothWays(
      "movie-search",
      exampleOf("movie-search", { "https://en.wikipedia.org": service.api.url }),
    );
    for (const run of runs)
      expect([run.outputs.api_status, run.text]).toEqual([200, expect.stringMatching(/Diesel|Walker/)]);
    expect(service.api.requests.map(({ path }) => path)).toEqual(["/w/api.php", "/w/api.php"]);
  });
});

describe("a conversation over this project's docs, with real chat and embedding models", () => {
  const service = useService(inProcess);
  const docs = new URL("../../docs/", import.meta.url);

  test("cites the right page, in a follow-up too", async () => {
    ok(await service.send("PUT", "/v1/knowledge/manual", {}));
    for (const page of readdirSync(docs, { recursive: true }).filter((file) => file.endsWith(".md"))) {
      const path = `/v1/knowledge/manual/documents/${encodeURIComponent(page)}`;
      ok(
        await service.send("PUT", path, readFileSync(new URL(page, docs)), {
          headers: { "content-type": "text/markdown" },
        }),
      );
    }
    const name = await service.define({
      type: "retrieval_qa",
      knowledge: ["manual"],
      top_k: 3,
      temperature: 0,
      max_tokens: 80,
    });
    let conversation_id;
    for (const message of ["How are webhooks signed?", "And how often are they retried?"]) {
      const run = ok(await service.chat(name, message, { conversation_id }));
      const searched = (await service.steps(run.id))[0].calls.find(({ type }) => type === "search").request.query;
      const pages = run.outputs.references.map(({ document }) => document);
      console.log(JSON.stringify({ message, searched, pages, answer: run.text }));
      expect(pages[0]).toBe("reliability.md");
      conversation_id = run.conversation_id;
    }
  });
});
