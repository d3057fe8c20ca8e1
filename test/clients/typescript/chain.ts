import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

const client = createClient<paths, `application/${string}`>({
  baseUrl: process.env.CHAINYARD_URL,
  headers: { authorization: `Bearer ${process.env.CHAINYARD_API_KEY}` },
});

const inputs: components["schemas"]["Inputs"] = { ticket: "Charged twice", priority: 2, customer: { name: "Ada" } };
const { data: run } = await client.POST("/v1/chains/triage/runs", { body: { inputs } });
if (!run) throw new Error("The run was refused.");

const { data: read } = await client.GET("/v1/runs/{id}", { params: { path: { id: run.id } } });
if (!read?.outputs) throw new Error("The run has no outputs.");
const team: "billing" | "tech support" = read.outputs.team;
const score: number = read.outputs.score;
const email: string = read.outputs.contact.email;
console.log("ran", team, score, read.outputs.tags[0], email);

const { data: reply } = await client.POST("/v1/chains/triage/chat", { body: { message: "Still broken" } });
console.log("chatted", reply?.outputs?.team);

// @ts-expect-error: a priority is a number
const { error } = await client.POST("/v1/chains/triage/runs", { body: { inputs: { ticket: "", priority: "high" } } });
console.log("refused", error?.status, error?.code, error?.errors?.[0]?.path);
