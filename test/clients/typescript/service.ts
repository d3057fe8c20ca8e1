import { client, stream } from "./stream.js";

const params = { path: { ref: "greeter" } };

const stored = await client.PUT("/v1/chains/{ref}", { params, body: { type: "llm", prompt: "Greet {{input}}" } });
console.log("stored", stored.data?.name, stored.data?.version);

const run = await client.POST("/v1/chains/{ref}/runs", { params, body: { inputs: { input: "Ada" } } });
console.log("ran", run.data?.status, run.data?.text);

const first = await client.POST("/v1/chains/{ref}/chat", { params, body: { message: "Bo" } });
const conversation_id = first.data?.conversation_id;
const second = await client.POST("/v1/chains/{ref}/chat", { params, body: { message: "Cy", conversation_id } });
console.log("chatted", second.data?.text);

const { error } = await client.PUT("/v1/chains/{ref}", { params, body: { type: "llm", promt: "" } });
console.log("refused", error?.status, error?.code, error?.errors?.[0]?.path);

console.log("made a key", (await client.POST("/v1/keys", { body: { name: "web" } })).data?.name);
console.log(
  "counted",
  (await client.GET("/v1/usage", { params: { query: { chain: "greeter" } } })).data?.data[0]?.runs,
);

console.log("\nstreamed", (await stream("greeter", { input: "Di" })).status);
