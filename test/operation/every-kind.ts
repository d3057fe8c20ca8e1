import { join } from "node:path";
import { onTestFinished } from "vitest";
import { act, lastPlan } from "../orchestrator/plans.js";
import { ask, llm, pipeline } from "../runs/specs.js";
import { gives, ok, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { createWorld } from "../support/service.js";

/** Ends the name of a release's folder that holds these runs. */
export const suffix = "-kinds";

const pay = { type: "http", method: "POST", url: "/pay", credential: "shop", body: { note: "{{input}}" } };
const by = (model, more = {}) => llm("{{input}}", { model, ...more });
const planned = (planner) => (work) => ({ type: "orchestrator", model: "planner", planner, tools: { work } });

/** Each kind around, or before, `work`: the steps in which its run stops. */
const kinds = {
  llm: (work) => pipeline(llm(), { type: "llm", model: "typed", signature: "input -> answer" }, work),
  repaired: (work) => pipeline({ type: "llm", model: "sloppy", signature: "input -> answer" }, work),
  transform: (work) => pipeline(gives({ output: "{{input}} in {{run.id}}" }), work),
  choice: (work) => ({ type: "choice", model: "picker", choices: { work, other: llm() } }),
  choice_of_tools: (work) => ({ type: "choice", model: "picker", tools: { work, other: llm() } }),
  comparison: (work) => pipeline({ type: "comparison", model: "typed", signature: "input -> answer" }, work),
  api: (work, api) => pipeline({ type: "api", model: "requester", api_docs: `GET ${api.url}/items lists them` }, work),
  retrieve: (work) => pipeline({ type: "retrieve", knowledge: ["rules"] }, gives({ output: "{{input}}!" }), work),
  retrieval_qa: (work) => pipeline({ type: "retrieval_qa", knowledge: ["rules"] }, work),
  react: planned("react"),
  plan: planned("plan"),
  tree_of_thought: planned("tree_of_thought"),
  fetch: (work, api) => pipeline({ type: "fetch", url: `${api.url}/page` }, work),
  code: (work) => pipeline({ type: "code", source: "String(Math.random())" }, work),
  command: (work) => pipeline({ type: "command", command: "shell", stdin: "echo $$" }, work),
  mcp: (work) => pipeline({ type: "mcp", server: "tools", tool: "whoami" }, work),
  parallel: (work) => ({ type: "parallel", branches: { one: work, two: work } }),
  map: (work) => ({ type: "map", over: ["pen", "ink"], chain: work }),
  loop: (work) => ({ type: "loop", max_rounds: 2, until: "{{false}}", chain: work }),
  fallback: (work) => ({ ...pipeline(pay, { type: "fail", message: "No." }), fallback: work }),
  retry: (work) => ({ ...pipeline(pay, by("broken")), max_attempts: 2, fallback: work }),
  deadline: (work) => ({ ...pipeline(by("stuck", { timeout_ms: 300, fallback: llm() }), work), timeout_ms: 250_000 }),
  ref: (_work, _api, stop) => ({ type: "ref", chain: `work-${stop}` }),
};

const stops = { ended: llm(), waiting: ask("Go on with {{input}}?"), cut: by("slow") };

/** A world with all that the kinds need, whose store keeps everything. It is closed with the test. */
export async function createKindsWorld() {
  const world = await createWorld(({ api }) => ({
    file: {
      credentials: { shop: { origin: api.url } },
      commands: { shell: { argv: ["sh", "-s"] } },
      mcp_servers: {
        tools: { argv: [process.execPath, join(import.meta.dirname, "../mcp/tool-server.mjs"), "stdio"] },
      },
      limits: { keep_runs_days: 100_000, keep_approvals_days: 100_000, takeover_ms: 5000, background_runs: 64 },
    },
  }));
  onTestFinished(() => world.close());
  world.api.answer(({ path }, response) =>
    path === "/page" ? response.writeHead(200, { "content-type": "text/plain" }).end("A page.") : { paid: true },
  );
  return world;
}

/** The models answer by their names. `slow` is the reply of the one at which runs are cut. */
export function scriptModels({ model, api }, slow) {
  model.always(({ body }) => {
    const replies = {
      typed: { rationale: "It is so.", answer: "typed" },
      sloppy: body.messages.some(({ role }) => role === "assistant") ? { answer: "mended" } : "No JSON.",
      picker: { choice: "work", action: "work", action_input: "picked" },
      requester: { method: "GET", url: `${api.url}/items` },
      planner: lastPlan(act("a", "work", { input: "planned" })),
      broken: errorReply(400),
      stuck: hang,
      slow,
    };
    return replies[body.model] ?? "Said.";
  });
}

/** Leaves three runs of each kind: one ended, one waiting, and one in the middle of a model call. Gives their ids by name. */
export async function startEveryKind(service) {
  const { api, model, send } = service;
  scriptModels(service, hang);
  ok(await send("PUT", "/v1/knowledge/rules", { embedding_model: "none" }));
  const plain = { headers: { "content-type": "text/plain" } };
  ok(await send("PUT", "/v1/knowledge/rules/documents/refunds", "A refund takes five days.", plain));
  const ids = {};
  for (const [stop, step] of Object.entries(stops)) {
    const work = { ...pipeline(pay, llm(), step, pay, llm()), description: "Does the work" };
    await service.define(work, `work-${stop}`);
    for (const [kind, specOf] of Object.entries(kinds)) {
      const id = await service.submit(specOf(work, api, stop), { input: "A refund, café?" });
      ids[`${kind} ${stop}`] = id;
      if (stop !== "cut") await service.settled(id);
    }
  }
  // The parallel and the map each stop in two places.
  await until(() => model.calls.filter(({ body }) => body.model === "slow").length === Object.keys(kinds).length + 2);
  return ids;
}

/** Takes every run to its end. Gives their outcomes, and the calls that it took. */
export async function finishEveryKind(service, ids) {
  const outcomes = {};
  for (const [name, id] of Object.entries(ids)) {
    let run = await service.settled(id);
    while (run.status === "waiting") {
      ok(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true, id: run.waiting_for[0].id }));
      run = await service.settled(id);
    }
    const calls = (await service.steps(id)).flatMap((step) => step.calls);
    // What these give differs at each call, so a second call would show.
    const chance = calls.filter(({ type }) => type === "code" || type === "command").map(({ reply }) => reply);
    outcomes[name] = { status: run.status, outputs: run.outputs, model_calls: run.usage.model_calls, chance };
  }
  return {
    outcomes,
    models: service.model.calls.map(({ body }) => body.model).sort(),
    requests: service.api.requests.map(({ method, path, body }) => `${method} ${path} ${body}`).sort(),
  };
}
