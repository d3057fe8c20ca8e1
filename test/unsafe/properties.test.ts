import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { pino } from "pino";
import { afterAll, expect, test } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { ChainyardError } from "../../src/base/errors.js";
import { decideApproval, pendingApprovalOf } from "../../src/chains/decide-approval.js";
import { Execution } from "../../src/chains/engine/execution.js";
import { Journal } from "../../src/chains/engine/journal.js";
import { LongTexts } from "../../src/chains/engine/long-texts.js";
import { executeChain } from "../../src/chains/execute-chain.js";
import { functionModel } from "../../src/library/function-model.js";
import { openRuntime } from "../../src/library/runtime.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { tries } from "../support/tries.js";
import { answerTo, executionsFor, goOn, specOf, treesOf } from "./generated-chains.js";

const url = "https://bank.example.com";
const { commands, mcp_servers } = settingsFileSchema.parse({
  commands: { pay: { argv: ["pay"] } },
  mcp_servers: { bank: { url: `${url}/mcp` } },
});
const settings = { ...readSettings({}, import.meta.dirname), commands, mcp_servers };
const runtime = openRuntime(settings, pino({ level: "silent" }), { models: functionModel(() => "") });
afterAll(runtime.close);

const failed = (code, details = {}) => new ChainyardError(code, "As scripted.", details);

/** A world in which each call meets the next of these fates, and all go well once they are used up. */
function worldOf(fates, { onlyModelsFail = false } = {}) {
  const world = { marks: [], calls: 0, crash: () => {} };
  async function meet(isModel, mark = undefined) {
    const fate = fates[world.calls++] ?? "well";
    for (let turns = world.calls % 3; turns > 0; turns -= 1) await nextTurn();
    if (fate === "crash" && (isModel || !onlyModelsFail)) world.crash();
    if (fate === "fail" && isModel) throw failed("model_failed");
    if (fate === "undelivered" && !onlyModelsFail) throw failed("tool_failed", { undelivered: true });
    if (mark !== undefined) world.marks.push(mark);
    if (fate === "lost" && mark !== undefined && !onlyModelsFail) throw failed("tool_failed", { transient: true });
    return fate;
  }
  const models = functionModel(async (request) => {
    const fate = await meet(true);
    const said = answerTo(request, url, world.calls, fate === "well" ? world.calls % 2 : 0);
    if (!Array.isArray(said)) return said;
    return {
      parts: said.map(([name, given]) => ({
        type: "tool_call",
        id: `c${world.calls}`,
        name,
        arguments: JSON.stringify(given),
      })),
    };
  });
  const send = async ({ body }) => {
    const fate = await meet(false, body && JSON.parse(body).mark);
    const status = fate === "fail" && !onlyModelsFail ? 500 : 200;
    return { status, url, headers: { "content-type": "text/plain" }, body: "ok", bytes: Buffer.from("ok"), cut: false };
  };
  world.resources = {
    ...runtime.resources,
    models,
    outbound: { send, download: send },
    documents: { readText: async () => ({ text: "ok", warnings: [] }) },
    knowledge: { search: () => meet(false).then(() => []) },
    mcp: { callTool: (call) => meet(false, call.arguments.mark) },
    sandbox: {
      runCode: () => meet(false),
      runCommand: ({ args }) => meet(false, args[0]).then(() => ({ stdout: "", stderr: "", exit_code: 0 })),
    },
  };
  return world;
}

/** Executes the chain to its end as a durable run. A crash keeps what had been saved, and nothing else. */
async function runToEnd(tree, world, markOf = undefined) {
  const stored = [];
  const spec = specOf(tree, url, stored, markOf);
  for (const [index, each] of stored.entries()) await runtime.catalog.put(`c${index}`, each);
  const { chain } = await runtime.catalog.runnable(spec);
  const disk = new Map();
  const texts = new LongTexts();
  const write = (entries) => {
    for (const entry of entries) disk.set(entry.key, JSON.stringify(entry));
  };
  for (;;) {
    let hasCrashed = false;
    const save = async (entries) => (hasCrashed ? Promise.reject(failed("interrupted")) : write(entries));
    const entries = Array.from(disk.values(), (entry) => JSON.parse(entry));
    const journal = new Journal(entries, { durable: true, save }, settings.limits.run_journal_bytes, texts);
    const facts = { namespace: "default", run: { id: "r" }, vars: {}, startedAt: 0 };
    const execution = new Execution(facts, { resources: world.resources, journal, streams: false });
    world.crash = () => {
      hasCrashed = true;
      execution.abort(failed("interrupted"));
    };
    const outcome = await executeChain(chain, { lane: "" }, execution);
    if (hasCrashed) continue;
    if (outcome.status !== "waiting") return outcome;
    const asked = { entries: [], questions: outcome.questions };
    write([...journal.takeUnsaved(), decideApproval(asked, goOn(pendingApprovalOf(outcome.questions[0])), undefined)]);
  }
}

const fates = fc.array(
  fc.constantFrom("well", "well", "well", "well", "well", "fail", "fail", "crash", "lost", "undelivered"),
  {
    maxLength: 40,
    size: "max",
  },
);

test("whatever fails or crashes, and however the model rewords, no more is paid than one clean run could pay", async () => {
  let paid = 0;
  const property = fc.asyncProperty(treesOf(), fates, async (tree, script) => {
    const world = worldOf(script);
    const { error } = await runToEnd(tree, world);
    expect(error?.code, error?.cause?.stack).not.toBe("internal_error");
    expect(executionsFor(tree, world.marks), world.marks.join(" ")).toBeLessThanOrEqual(1);
    paid += world.marks.length;
  });
  await fc.assert(property, tries(400));
  expect(paid).toBeGreaterThan(200);
}, 600_000);

test("every payment that the spec asks for is made once, even where they are all alike", async () => {
  const trees = treesOf(
    ["fixed", "fixed", "llm", "approval"],
    ["pipeline", "retry", "timed", "parallel", "map", "loop", "ref"],
  );
  const asked = (tree) => {
    if (!Array.isArray(tree)) return Number(tree === "fixed");
    if (tree[0] === "ref") return asked(tree[1]);
    return asked(tree[1]) + asked(tree[tree[0] === "map" || tree[0] === "loop" ? 1 : 2]);
  };
  const property = fc.asyncProperty(trees, fates, async (tree, script) => {
    const world = worldOf(script, { onlyModelsFail: true });
    const { status, error } = await runToEnd(tree, world, () => "alike");
    expect([undefined, "model_failed", "outcome_unknown"]).toContain(error?.code);
    if (status === "succeeded") expect(world.marks).toHaveLength(asked(tree));
    else expect(world.marks.length).toBeLessThanOrEqual(asked(tree));
  });
  await fc.assert(property, tries(200));
}, 600_000);
