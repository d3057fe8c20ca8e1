import { listOf, words } from "./text.mjs";

const named = (count, make) => Object.fromEntries(listOf(count, (index) => [`n${index}`, make(index)]));
const gives = (output, more) => ({ type: "transform", output, ...more });
const llm = { type: "llm", model: "brief" };

/** Each round's spec differs, so that none is answered from a cache. */
const checking = (usual, specOf) => ({
  usual,
  prepare: (send, size) => async (round) => {
    const { valid, errors } = await send("POST", "/v1/check", { ...specOf(size), description: `${round}` });
    if (!valid) throw new Error(errors[0].message);
  },
});

const running = (usual, specOf, inputsOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/chains/job", specOf(size));
    const inputs = inputsOf(size);
    return () => send("POST", "/v1/chains/job/runs", { inputs });
  },
});

const chatting = (usual, windowOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/chains/job", { ...llm, memory: { window: windowOf(size) } });
    const turn = () => send("POST", "/v1/chains/job/chat", { message: words(50), conversation_id: `c${size}` });
    for (let count = 0; count < size; count++) await turn();
    return turn;
  },
});

const reading = (usual, type, textOf) => ({
  usual,
  async prepare(send, size) {
    await send("PUT", "/v1/knowledge/job", { embedding_model: "none" });
    const text = textOf(size);
    return (round) => send("PUT", `/v1/knowledge/job/documents/d${size}-${round}`, text, type);
  },
});

const line = (size) => ({ type: "pipeline", steps: listOf(size, () => gives({ output: "{{input}}" })) });
const widening = (size) => ({
  type: "pipeline",
  steps: listOf(size, (index) =>
    gives({ [`o${index}`]: index ? `{{steps.s0.o0}} {{size(o${index - 1})}}` : "x" }, { name: `s${index}` }),
  ),
});

/** `prepare` gives a function that does the job once at that size. */
export const jobs = {
  "check: steps": checking(300, line),
  "check: steps with outputs of their own": checking(300, widening),
  "check: steps with inputs of their own": checking(300, (size) => ({
    type: "pipeline",
    steps: listOf(size, (index) => gives({ output: `{{i${index}}}` })),
  })),
  "check: choices": checking(100, (size) => ({
    type: "choice",
    choices: named(size, (index) => gives({ [`o${index}`]: `{{i${index}}}` })),
  })),
  "check: branches": checking(100, (size) => ({
    type: "parallel",
    branches: named(size, (index) => gives({ output: `{{i${index}}}` })),
  })),
  "check: placeholders": checking(300, (size) => ({
    ...llm,
    prompt: listOf(size, (index) => `{{i${index}}}`).join(" "),
  })),
  "run: steps": running(300, line, () => ({ input: "x" })),
  "run: steps with outputs of their own": running(300, widening, () => ({})),
  "input: text": running(
    50_000,
    () => llm,
    (size) => ({ input: words(size) }),
  ),
  "input: items": running(
    300,
    (size) => ({ type: "map", over: "{{items}}", max_items: size, chain: gives({ output: "{{input.n}}" }) }),
    (size) => ({ items: listOf(size, (n) => ({ n })) }),
  ),
  "document: Markdown": reading(500, "text/markdown", (size) =>
    listOf(size, (at) => `## Part ${at}\n\n${words(80)}.`).join("\n\n"),
  ),
  "document: HTML": reading(
    500,
    "text/html",
    (size) => `<html><body>${listOf(size, () => `<p>${words(80)}.</p>`).join("")}</body></html>`,
  ),
  "document: CSV": reading(
    2000,
    "text/csv",
    (size) => `id,text\n${listOf(size, (at) => `${at},${words(12)}`).join("\n")}`,
  ),
  "history: kept": chatting(100, () => 10),
  "history: sent": chatting(50, (size) => size),
};
