import { readFileSync } from "node:fs";
import { client } from "./stream.js";

// The document types a file as a string, and the client would send that as JSON.
const upload = (name: string) => ({
  body: "",
  bodySerializer: () => readFileSync(`files/${name}`),
  headers: { "content-type": "application/octet-stream" },
});
const settled = (id = "") => ({ params: { path: { id }, query: { wait_ms: 60_000 } } });

const dataset = await client.PUT("/v1/datasets/{ref}", {
  params: { path: { ref: "greetings" } },
  ...upload("greetings.csv"),
});
console.log("uploaded cases", dataset.data?.cases);

const job = { chain: "greeter", dataset: "greetings" };
const started = await client.POST("/v1/batches", { body: job });
const { data: batch } = await client.GET("/v1/batches/{id}", settled(started.data?.id));
console.log("measured", batch?.status, batch?.scores.match?.mean?.toFixed(2));
const results = await client.GET("/v1/batches/{id}/results", { params: { path: { id: batch?.id ?? "" } } });
const [result] = results.data?.data ?? [];
console.log("scored", result?.inputs.input, result?.text, result?.scores.match?.score?.toFixed(2));

const search = await client.POST("/v1/optimizations", { body: { ...job, budget: { max_model_calls: 60 } } });
const { data: optimization } = await client.GET("/v1/optimizations/{id}", settled(search.data?.id));
console.log("optimized", optimization?.status, optimization?.spec?.type);

const feedback = await client.POST("/v1/runs/{id}/feedback", {
  params: { path: { id: result?.run_id ?? "" } },
  body: { score: 0.25, comment: "Curt" },
});
console.log("rated", feedback.data?.score, feedback.data?.comment);

const alias = await client.PUT("/v1/chains/{ref}/aliases/{alias}", {
  params: { path: { ref: "greeter", alias: "prod" } },
  body: { version: 1, canary: { version: 2, percent: 12.5 } },
});
console.log("canary", alias.data?.canary?.version, alias.data?.canary?.percent);

const file = await client.POST("/v1/files", { params: { query: { name: "returns.md" } }, ...upload("returns.md") });
const content = await client.GET("/v1/files/{id}/content", {
  params: { path: { id: file.data?.id ?? "" } },
  parseAs: "text",
});
console.log("downloaded", content.data?.trim());

const base = { path: { name: "shop" } };
await client.PUT("/v1/knowledge/{name}", { params: base, body: { embedding_model: "none" } });
await client.PUT("/v1/knowledge/{name}/documents/{id}", {
  params: { path: { name: "shop", id: "returns.md" } },
  ...upload("returns.md"),
});
const found = await client.POST("/v1/knowledge/{name}/search", { params: base, body: { query: "mugs" } });
console.log("found", found.data?.data[0]?.content);
