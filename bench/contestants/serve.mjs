import fastify from "fastify";
import { rememberedExchanges } from "./tasks.mjs";

/**
 * Puts a contestant's tasks behind Chainyard's routes, so that one client drives them all. It checks nothing, and
 * keeps only each conversation's last messages, in memory.
 */
export async function serve(tasks) {
  const server = fastify();
  const histories = new Map();
  // Only Chainyard has two planners. The others' one way to call a tool is the native one.
  const named = { ...tasks, native: tasks.orchestrator };

  server.get("/healthz", async () => ({ status: "ok" }));

  server.post("/v1/chains/:name/runs", async ({ params: { name }, body }, reply) => {
    if (body.response_mode !== "streaming") return { text: await named[name](body.inputs.input) };
    const { raw } = reply.hijack();
    raw.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
    await tasks.stream(name, body.inputs.input, (text) => {
      if (text) raw.write(`data: ${JSON.stringify({ type: "delta", text })}\n\n`);
    });
    raw.end();
  });

  server.post("/v1/chains/chat/chat", async ({ body: { conversation_id, message } }) => {
    const messages = [...(histories.get(conversation_id) ?? []), { role: "user", content: message }];
    const text = await tasks.chat(messages);
    histories.set(conversation_id, [...messages, { role: "assistant", content: text }].slice(-2 * rememberedExchanges));
    return { text };
  });

  await server.listen({ host: "127.0.0.1", port: Number(process.env.PORT), backlog: 4096 });
}
