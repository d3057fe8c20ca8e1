import fc from "fast-check";
import { gives } from "../support/client.js";

const pipeline = (...steps) => ({ type: "pipeline", steps });
const llm = { type: "llm", prompt: "Word it." };
const text = (...steps) => pipeline(...steps, gives({ output: "done" }));

/** Each pays once, for the leaf and the lane that `mark` names, with a memo that the model has just worded. */
const payments = {
  http: (mark, url) =>
    pipeline(llm, { type: "http", method: "POST", url: `${url}/pay`, body: { mark, memo: "{{input}}" } }),
  fixed: (mark, url) => ({ type: "http", method: "POST", url: `${url}/pay`, body: { mark } }),
  api: (mark, url) => ({
    type: "api",
    api_docs: `POST ${url}/pay`,
    methods: ["POST"],
    model: "api",
    fixed: { body: { mark } },
    with: { input: "Pay." },
  }),
  command: (mark) => pipeline(llm, { type: "command", command: "pay", args: [mark, "{{input}}"] }),
  mcp: (mark) => pipeline(llm, { type: "mcp", server: "bank", tool: "pay", arguments: { mark, memo: "{{input}}" } }),
};

const harmless = {
  llm: () => llm,
  fail: () => ({ type: "fail" }),
  approval: () => ({ type: "approval", message: "Go on?" }),
  ask: () => ({ type: "ask", message: "Which?" }),
  fetch: (url) => ({ type: "fetch", url: `${url}/page` }),
  code: () => ({ type: "code", source: "return 1;" }),
  retrieve: () => ({ type: "retrieve", knowledge: ["docs"], with: { input: "?" } }),
  retrieval_qa: () => ({ type: "retrieval_qa", knowledge: ["docs"], with: { input: "?" } }),
};

const desk = (planner) => (a, b) => ({
  type: "orchestrator",
  planner,
  planning: { model: "planner" },
  tools: { a: pipeline(gives({ output: "{{input}}" }), a), b },
  with: { input: "Pay." },
});

const frames = {
  pipeline: (a, b) => pipeline(a, b, llm),
  retry: (a, b) => ({ ...pipeline(a, b, llm), max_attempts: 3 }),
  timed: (a, b) => ({ ...pipeline(a, b, llm), timeout_ms: 60_000, max_attempts: 2 }),
  fallback: (a, b) => ({ ...pipeline(a, llm), fallback: b }),
  parallel: (a, b) => ({ type: "parallel", branches: { a, b } }),
  choice: (a, b) => ({ type: "choice", model: "picker", prompt: "?", choices: { a, b } }),
  comparison: (a, b) => ({
    type: "comparison",
    strategy: "vote",
    min_attempts: 1,
    candidates: [text(a), text(b)],
    with: { input: "?" },
  }),
  map: (a) => ({ type: "map", over: ["x", "y"], chain: { ...pipeline(a), with: { lane: "{{lane}}{{input}}" } } }),
  loop: (a) => ({ type: "loop", chain: text(a), until: "{{false}}", max_rounds: 2 }),
  ref: (a, _, stored) => ({ type: "ref", chain: `c${stored.push(a) - 1}` }),
  react: desk("react"),
  plan: desk("plan"),
  tree_of_thought: desk("tree_of_thought"),
  native: desk("native"),
};

const paymentKinds = Object.keys(payments);
export const leafKinds = [...paymentKinds, ...paymentKinds, ...Object.keys(harmless)];
export const frameKinds = [...Object.keys(frames), "retry", "choice"];

/** A tree is a leaf's kind, or `[frame, tree, tree]`. The whole is always retried. */
export function treesOf(leaves = leafKinds, kinds = frameKinds, maxDepth = 2) {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth, depthSize: "max" }, fc.constantFrom(...leaves), tie("frame"), tie("frame")),
    frame: fc.tuple(fc.constantFrom(...kinds), tie("tree"), tie("tree")),
  }));
  return fc.tuple(fc.constant("retry"), tree, tree);
}

/** The chain takes the input `lane`. Its refs name `c0`, `c1`…, whose specs are put in `stored`. */
export function specOf(tree, url, stored, markOf = (leaf) => `${leaf}:{{lane}}`, leaf = "") {
  if (!Array.isArray(tree)) return payments[tree]?.(markOf(leaf), url) ?? harmless[tree](url);
  const [a, b] = [1, 2].map((side) => specOf(tree[side], url, stored, markOf, leaf + side));
  return frames[tree[0]](a, b, stored);
}

/** The fewest executions of the tree, with no failure in them, that could have made the payments with these marks. */
export function executionsFor(tree, marks, leaf = "", lane = "") {
  if (!Array.isArray(tree)) return marks.filter((mark) => mark === `${leaf}:${lane}`).length;
  const of = (side, inLane = lane) => executionsFor(tree[side], marks, leaf + side, inLane);
  if (tree[0] === "choice") return of(1) + of(2);
  if (tree[0] === "map") return Math.max(of(1, `${lane}x`), of(1, `${lane}y`));
  return tree[0] === "loop" ? Math.ceil(of(1) / 2) : Math.max(of(1), of(2));
}

/**
 * What the scripted model says to a call, in words that it has never used before: a text, or a list of tool calls as
 * `[name, arguments]`. `coin` is 0 or 1. A planner asks for each tool until it has succeeded.
 */
export function answerTo({ model, messages, schema, tools, tool_choice }, url, serial, coin) {
  const memo = `memo ${serial}`;
  const callsBut = (hasRun) =>
    [
      ["a", { input: memo }],
      ["b", {}],
    ].filter(([tool]) => !hasRun(tool));
  if (tools && tool_choice !== "none") {
    // One call a round, so that the results stand in the tools' order.
    const results = messages.filter(({ role }) => role === "tool");
    const done = results.filter(({ content }) => !(content[0].text ?? content).startsWith('{"error"')).length;
    return done < 2 ? [callsBut(() => false)[done]] : memo;
  }
  if (!schema) return memo;
  if (model === "picker") return JSON.stringify({ choice: coin ? "a" : "b" });
  if (model === "api") return JSON.stringify({ method: "POST", url: `${url}/pay`, body: { memo } });
  const notes = messages.at(-1).content.split("\n");
  const hasRun = (tool) => notes.some((line) => line.includes(`"tool":"${tool}"`) && !line.includes('"error"'));
  return JSON.stringify({
    thought: memo,
    actions: callsBut(hasRun).map(([tool, inputs]) => ({ id: tool, tool, inputs })),
  });
}

/** An answer that lets a waiting run go on. */
export const goOn = ({ id, type }) => ({
  id,
  ...(type === "ask" ? { outputs: { output: "That." } } : { approved: true }),
});
