// What the model server's models say, by their names.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { lookUp } from "../contestants/tasks.mjs";
import { echoOf, narrowWidth, reportOf, slowMs } from "./replies.mjs";
import { orders, seeded, words } from "./text.mjs";

const dimensions = 384;
let gate;
let insideNarrow = 0;

/** Until the function that this gives is called, the model `held` does not answer. */
export function closeGate() {
  let open;
  gate = new Promise((resolve) => {
    open = resolve;
  });
  return open;
}

export const scripts = {
  echo: ({ messages }) => ({ content: echoOf(messages.at(-1).content, messages.length) }),
  brief: () => ({ content: "Fine." }),
  verbose: () => ({ content: words(1_680_000) }),
  lister: () => ({ content: JSON.stringify({ orders: orders(90_000) }) }),
  clock: () => ({ content: String(performance.timeOrigin + performance.now()) }),
  leisurely: () => sleep(slowMs, scripts.brief()),
  held: () => Promise.resolve(gate).then(scripts.leisurely),
  /** Serves so many calls at once, and gives nothing for the others, which get a 429. */
  async narrow() {
    if (insideNarrow >= narrowWidth) return undefined;
    insideNarrow += 1;
    await sleep(slowMs);
    insideNarrow -= 1;
    return scripts.brief();
  },
  picker: ({ messages }) => ({ content: JSON.stringify({ choice: /for (\w+)/.exec(messages.at(-1).content)[1] }) }),

  /** Asks for the tool, as a tool call or as a plan, and then reports its result. */
  agent({ messages, tools }) {
    const { content } = messages.at(-1);
    const state = /shipped-\d+/.exec(content)?.[0];
    if (state) return { content: reportOf(state) };
    const inputs = { order: /order (\d+)/.exec(content)[1] };
    const call = { id: "a1", type: "function", function: { name: lookUp.name, arguments: JSON.stringify(inputs) } };
    if (tools) return { content: null, tool_calls: [call] };
    const actions = [{ id: "a1", tool: lookUp.name, inputs }];
    return { content: JSON.stringify({ thought: "Look it up.", actions, done: true }) };
  },

  /** Plans as many independent actions as the question says. */
  planner({ messages, response_format }) {
    if (!response_format) return scripts.brief();
    const length = Number(/\d+$/.exec(messages.at(-1).content));
    const actions = Array.from({ length }, (_, item) => ({ id: `a${item}`, tool: "wait", inputs: { item } }));
    return { content: JSON.stringify({ actions }) };
  },
};

const themes = 32;
const randomValues = (length, next) => Array.from({ length }, () => next() - 0.5);
const axes = Array.from({ length: dimensions }, (_, axis) =>
  randomValues(themes, seeded(Math.imul(axis + 1, 2654435761))),
);

/** A unit vector. As a real model's do, they vary in far fewer ways than they have dimensions. */
export function embeddingOf(text) {
  const next = seeded(createHash("sha256").update(text.slice(0, 40)).digest().readInt32LE());
  const mix = randomValues(themes, next);
  const vector = axes.map((axis) => axis.reduce((sum, value, at) => sum + value * mix[at], (next() - 0.5) / 2));
  const length = Math.hypot(...vector);
  return vector.map((value) => Math.round((value / length) * 1e6) / 1e6);
}
