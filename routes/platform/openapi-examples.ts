import { isObject, type Values } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import { listAt } from "../../src/chains/json-schema/keywords.js";

/** What the examples call all that they make, so that one which deletes takes nothing of a user's. */
const name = "example";
const spec = { type: "transform", description: "Greets", output: { output: "Hello, {{ input }}!" } };
const inputs = { input: "Ada" };
const cases = [{ inputs, expected: "Hello, Ada!" }];

/** By operation. Each works once the chain, knowledge base and data set of the examples have been stored. */
const bodies: Values = {
  putChain: spec,
  checkChain: spec,
  putAlias: { version: 1 },
  runChain: { inputs },
  chat: { message: "Ada", conversation_id: name, user: name },
  runInline: { chain: spec, inputs },
  orchestrate: { query: "Greet Ada.", available_tasks: [name] },
  resumeRun: { approved: true },
  giveFeedback: { score: 1, comment: "Just right" },
  replayRun: { offline: true },
  searchKnowledge: { query: "How long do returns take?" },
  addCases: cases,
  startBatch: { chain: name, dataset: name },
  startOptimization: { chain: { type: "llm" }, dataset: name, budget: { max_model_calls: 20 } },
  createKey: { name, scopes: ["run"], chains: [name] },
  createChatCompletion: { model: name, messages: [{ role: "user", content: "Ada" }] },
  createResponse: { model: name, input: "Ada" },
  sendUiMessage: { id: `${name}-page`, messages: [{ role: "user", parts: [{ type: "text", text: "Ada" }] }] },
  arcadiaChat: { query: "Ada", app_name: name, response_mode: "blocking" },
  mcp: { jsonrpc: "2.0", id: 1, method: "tools/list" },
};

/** The paths whose `id` is chosen by the caller. Any other is one that the service gave out. */
const chosenIds = /^\/v1\/(conversations|knowledge|models)\//;

/** Gives each request an example. Without one, "Try it out" fills in every optional field with nonsense. */
export function addExamples(document: Values): Values {
  for (const [path, item] of Object.entries(objectOf(document.paths))) {
    for (const operation of Object.values(objectOf(item)).filter(isObject)) {
      for (const parameter of listAt(operation, "parameters").filter(isObject))
        if (parameter.in === "path" && (parameter.name !== "id" || chosenIds.test(path))) parameter.example = name;
      const { content, required } = objectOf(operation.requestBody);
      const { "application/json": json, "application/yaml": yaml } = objectOf(content);
      const example = bodies[String(operation.operationId)] ?? (required ? undefined : {});
      if (isObject(json)) json.example = example;
      if (isObject(yaml) && example) yaml.example = toJson(example, undefined, 2);
    }
  }
  return document;
}

const objectOf = (value: unknown): Values => (isObject(value) ? value : {});
