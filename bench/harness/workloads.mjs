import { desks, rememberedExchanges, stages } from "../contestants/tasks.mjs";
import { chunksOf, echoOf, reportOf } from "./replies.mjs";

const labels = Object.keys(desks);
let serial = 0;

function verify(text, expected) {
  if (text !== expected) throw new Error(`The reply was ${JSON.stringify(text)}, not ${JSON.stringify(expected)}.`);
}

async function run(server, chain, input, expected) {
  verify((await server.send("POST", `/v1/chains/${chain}/runs`, { inputs: { input } })).text, expected);
}

/** `onText` is called for each delta. */
export async function streamRun(server, chain, onText) {
  const input = `Tell story ${++serial}.`;
  let text = "";
  await server.stream(`/v1/chains/${chain}/runs`, { inputs: { input }, response_mode: "streaming" }, (data) => {
    const event = JSON.parse(data);
    if (event.type === "error" || event.run?.error) throw new Error(`The stream failed: ${data}`);
    if (event.type !== "delta") return;
    text += event.text;
    onText();
  });
  verify(text, chunksOf(input).join(""));
}

/** Gives a function that takes the next turn of a new conversation. The reply tells how much history the model saw. */
export function conversationWith(server) {
  const conversation_id = `conversation-${++serial}`;
  let turns = 0;
  return async () => {
    const message = `This is message ${++serial}. What did I say before it?`;
    const { text } = await server.send("POST", "/v1/chains/chat/chat", { conversation_id, message });
    verify(text, echoOf(message, 2 + 2 * Math.min(turns++, rememberedExchanges)));
  };
}

const toolRound = (chain) => ({
  calls: 2,
  callers: 32,
  callerOf: (server) => () => run(server, chain, `Where is order ${++serial}?`, reportOf(`shipped-${serial}`)),
});

/**
 * `callerOf` gives a function that makes one request and verifies its reply. The model is called `calls` times for it.
 * A paced stream lasts a second, so `callers` is what the dearest contestant can serve without falling behind.
 */
export const workloads = {
  pipeline: {
    calls: 3,
    callers: 32,
    callerOf: (server) => () => {
      const input = `topic ${++serial}`;
      const expected = stages.reduce((text, stage) => echoOf(stage + text, 1), input);
      return run(server, "pipeline", input, expected);
    },
  },
  burst: {
    streams: true,
    callers: 32,
    warmUpRequests: 3000,
    callerOf: (server) => (onText) => streamRun(server, "burst", onText),
  },
  paced: {
    streams: true,
    isPaced: true,
    callers: 16,
    warmUpRequests: 64,
    callerOf: (server) => (onText) => streamRun(server, "paced", onText),
  },
  choice: {
    calls: 2,
    callers: 32,
    callerOf: (server) => () => {
      const input = `Message ${++serial} is for ${labels[serial % labels.length]}.`;
      return run(server, "choice", input, echoOf(input, 2));
    },
  },
  chat: { calls: 1, callers: 32, callerOf: conversationWith },
  orchestrator: toolRound("orchestrator"),
  native: toolRound("native"),
};

/** A workload's calls, made straight to the model: what its latency would be with no server between. */
export function directCallerOf(model, name) {
  const { streams, calls } = workloads[name];
  const messages = [{ role: "user", content: "Hello." }];
  return async (onText) => {
    if (streams) return model.stream("/v1/chat/completions", { model: name, messages, stream: true }, onText);
    for (let call = 0; call < calls; call++)
      await model.send("POST", "/v1/chat/completions", { model: "echo", messages });
  };
}
