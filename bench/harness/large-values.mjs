// Requests that bring in, or read back, as much as the default limits allow. Each may first `send` what it needs.
import { randomBytes } from "node:crypto";
import { listOf, orders, paragraphs, words } from "./text.mjs";

const MiB = 1024 * 1024;
const passOn = { type: "transform", output: { output: "{{input}}" } };
const run = (chain, inputs, more) => ["POST", "/v1/runs", { chain, inputs, ...more }];
const echoed = (more) => run(passOn, { input: orders(90_000) }, more);
const readBack = (part) => async (send) => ["GET", `/v1/runs/${(await send(echoed())).id}${part}`];
const cases = (count, length) => listOf(count, (index) => ({ input: `${index} ${words(length)}`, expected: "yes" }));
const putDataset = (text) => ["PUT", "/v1/datasets/large", text, "application/octet-stream"];
const complete = (messages) => ["POST", "/v1/chat/completions", { model: "chat", messages }];

/** A PNG's signature and end, around bytes that do not compress. */
const image = (bytes) =>
  Buffer.concat([
    Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
    randomBytes(bytes - 28),
    Buffer.from("0000000049454e44ae426082", "hex"),
  ]);

async function endedBatch(send) {
  const { id } = await send(["POST", "/v1/batches", { chain: passOn, cases: cases(1000, 500) }]);
  await send(["GET", `/v1/batches/${id}?wait_ms=600000`]);
  return id;
}

export const largeValues = {
  "4 MiB with an Idempotency-Key": () => [...echoed(), undefined, { "idempotency-key": "large" }],
  "4 MiB, streamed": () => echoed({ response_mode: "streaming" }),
  "4 MiB, in the background": async (send) => {
    const { id } = await send(echoed({ response_mode: "background" }), { isMeasured: true });
    return ["GET", `/v1/runs/${id}?wait_ms=600000`];
  },
  "reading back a run of 8 MiB": readBack(""),
  "reading back its request": readBack("/request"),
  "reading back its trace": readBack("/steps"),
  "replaying it": async (send) => ["POST", `/v1/runs/${(await send(echoed())).id}/replay`, {}],
  "an API's reply of 12 MiB": (_, model) => run({ type: "http", url: `${model.url}/orders` }),
  "a model's answer of 12 MiB": () => run({ type: "llm", model: "verbose", prompt: "Go on." }),
  "a model's typed answer of 4 MiB": () =>
    run({ type: "llm", model: "lister", prompt: "List them.", outputs: { orders: { type: "array" } } }),
  "a history of 100,000 messages": () =>
    complete(listOf(100_001, (index) => ({ role: index % 2 ? "assistant" : "user", content: "Yes." }))),
  "a history of 4 MiB": () =>
    complete(listOf(1001, (index) => ({ role: index % 2 ? "assistant" : "user", content: words(550) }))),
  "reading back a conversation of 16 MiB": async (send) => {
    const turn = () => ["POST", "/v1/chains/chat/chat", { message: words(150_000), conversation_id: "long" }];
    for (let turns = 0; turns < 8; turns++) await send(turn());
    return ["GET", "/v1/conversations/long/messages"];
  },
  "a file of 32 MiB": () => ["POST", "/v1/files", image(32 * MiB), "image/png"],
  "a file of 32 MiB as base64": () => {
    const url = `data:image/png;base64,${image(32 * MiB).toString("base64")}`;
    return complete([{ role: "user", content: [{ type: "image_url", image_url: { url } }] }]);
  },
  "a batch of 80,000 inline cases": async (send) => {
    const request = ["POST", "/v1/batches", { chain: passOn, cases: cases(80_000, 1) }];
    return ["DELETE", `/v1/batches/${(await send(request, { isMeasured: true })).id}`];
  },
  "a page of 4 MiB of results": async (send) => ["GET", `/v1/batches/${await endedBatch(send)}/results?limit=1000`],
  "11 MiB of results as CSV": async (send) => ["GET", `/v1/batches/${await endedBatch(send)}/results?format=csv`],
  "a data set of 240 MiB as JSON Lines": () =>
    putDataset(`${JSON.stringify({ input: `Grüße ${words(2000)}` })}\n`.repeat(16_800)),
  "a data set of 60 MiB as CSV in windows-1252": () =>
    putDataset(Buffer.from(`input,expected\n${`Grüße für Jürgen ${words(500)},ja\n`.repeat(16_800)}`, "latin1")),
  "a data set of 45 MiB as one JSON object": () => putDataset(JSON.stringify({ cases: cases(60_000, 100) })),
  "adding 80,000 cases to a data set": () => ["POST", "/v1/datasets/added/cases", cases(80_000, 1)],
  "a document of 32 MiB": async (send) => {
    await send(["PUT", "/v1/knowledge/large", {}]);
    return ["PUT", "/v1/knowledge/large/documents/one", paragraphs(49_000), "text/plain"];
  },
};
