import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { act, orchestrator, plan } from "../orchestrator/plans.js";
import { allEvents, gives, ok, textOf } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { tries } from "../support/tries.js";
import { ask, llm, order, ordered, pipeline, resume } from "./specs.js";

const service = useService();

const broken = llm("{{input}}", { model: "broken" });

/** Each builds a chain around two others. No failure cancels work beside it, so the outcome never depends on timing. */
const frames = {
  pipeline: (a, b) => pipeline(a, b),
  parallel: (a, b) => ({ type: "parallel", branches: { output: a, other: b } }),
  map: (a) => ({ type: "map", over: ["x{{input}}", "y{{input}}"], chain: a }),
  loop: (a) => ({ type: "loop", chain: a, until: "{{false}}", max_rounds: 2 }),
  retry: (a, b) => ({ ...pipeline(a, broken), max_attempts: 2, fallback: b }),
  timed: (a) => ({ ...pipeline(a), timeout_ms: 20_000 }),
  choice: (a, b) => ({ type: "choice", picker: pipeline(a, gives({ choice: "b" })), choices: { b } }),
  vote: (a, b) => ({ type: "comparison", strategy: "vote", candidates: [pipeline(a, llm()), pipeline(b, llm())] }),
  react: (a, b) => orchestrator({ a, b }, { planning: { model: "planner" }, datapipe: ["a"] }),
  direct: (a, b) => orchestrator({ a, b }, { planning: { model: "planner" }, planner: "plan", return_direct: ["b"] }),
  replanned: (a, b) => orchestrator({ a, b: pipeline(b, broken) }, { planning: { model: "planner" } }),
};

const trees = fc.letrec((tie) => ({
  tree: fc.oneof({ maxDepth: 2, depthSize: "max" }, fc.constantFrom("ask", "llm", "order", "ask"), tie("frame")),
  frame: fc.tuple(fc.constantFrom(...Object.keys(frames)), tie("tree"), tie("tree")),
})).frame;

function specOf(tree, question) {
  if (Array.isArray(tree)) return frames[tree[0]](specOf(tree[1], question), specOf(tree[2], question));
  return { ask: question, llm: llm(), order: order(service.api) }[tree];
}

const digestOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 8);

/** The system text describes the tools, and so tells an approval from its stand-in. */
const promptOf = ({ body }) => body.messages.at(-1).content;

function answer(call) {
  const [{ body }, text] = [call, promptOf(call)];
  if (body.model === "broken") return errorReply(400);
  const input = digestOf(text);
  if (body.model !== "planner") return input;
  if (text.includes("The calls made so far")) return plan();
  return plan(act("one", "a", { input }), act("two", "a", { input: "pen" }), act("three", "b", { input: "$one" }));
}

/** What reached the world outside since the last look. */
function takeCalls() {
  const calls = { model: service.model.calls.map(promptOf).sort(), orders: ordered(service.api) };
  service.model.calls.length = 0;
  service.api.requests.length = 0;
  return { ...calls, orders: calls.orders.map((item) => JSON.stringify(item)).sort() };
}

/** Approves the last question at each stop, with a restart at the first, and follows one stream throughout. */
async function approveAll(spec) {
  const events = await service.stream(spec, { input: "pen" });
  for (let stops = 0; events.at(-1).event === "run.waiting"; stops += 1) {
    const { id, data } = events.at(-1);
    if (stops === 0) await service.restart();
    ok(await resume(service, data.run.id, { id: data.run.waiting_for.at(-1).id }));
    const headers = { "last-event-id": id };
    events.push(...(await allEvents(service.open("GET", `/v1/runs/${data.run.id}/events`, undefined, { headers }))));
  }
  return { run: events.at(-1).data.run, streamed: textOf(events) };
}

test("wherever approvals stand, the run ends as if none had stopped it, and replays alike", async () => {
  service.model.always(answer);
  const agreeing = gives({ approved: true, output: "{{input}}" });
  const property = fc.asyncProperty(trees, async (tree) => {
    takeCalls();
    const unstopped = ok(await service.run(specOf(tree, agreeing), { input: "pen" }));
    const expected = takeCalls();

    const { run, streamed } = await approveAll(specOf(tree, ask("{{input}}?")));
    expect(run.error).toBeUndefined();
    expect([run.outputs, run.usage, streamed]).toEqual([unstopped.outputs, unstopped.usage, unstopped.text]);
    expect(takeCalls()).toEqual(expected);

    const replay = ok(await service.send("POST", `/v1/runs/${run.id}/replay`, { offline: true }));
    expect([replay.outputs, takeCalls()]).toEqual([run.outputs, { model: [], orders: [] }]);
  });
  await fc.assert(property, tries(40));
}, 600_000);
