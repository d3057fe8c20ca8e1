// The floor: a bare proxy, with hand-written calls.
import { createParser } from "eventsource-parser";
import { request } from "undici";
import { serve } from "./serve.mjs";
import { assistant, desks, lookUp, pickADesk, stages } from "./tasks.mjs";

const url = `${process.env.OPENAI_BASE_URL}/chat/completions`;
const headers = { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` };
const system = (content) => ({ role: "system", content });
const user = (content) => ({ role: "user", content });

const parameters = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
const tools = [{ type: "function", function: { name: lookUp.name, description: lookUp.description, parameters } }];

async function post(payload) {
  const { statusCode, body } = await request(url, { method: "POST", headers, body: JSON.stringify(payload) });
  if (statusCode !== 200) throw new Error(await body.text());
  return body;
}

async function complete(model, messages, more) {
  const body = await post({ model, messages, ...more });
  return (await body.json()).choices[0].message;
}

await serve({
  async pipeline(input) {
    let text = input;
    for (const stage of stages) text = (await complete("echo", [user(stage + text)])).content;
    return text;
  },

  async choice(input) {
    const pick = await complete("picker", [system(pickADesk), user(input)], {
      response_format: { type: "json_object" },
    });
    return (await complete("echo", [system(desks[JSON.parse(pick.content).choice]), user(input)])).content;
  },

  async chat(messages) {
    return (await complete("echo", [system(assistant), ...messages])).content;
  },

  async orchestrator(input) {
    const messages = [user(input)];
    for (;;) {
      const message = await complete("agent", messages, { tools });
      if (!message.tool_calls) return message.content;
      messages.push(message);
      for (const { id, function: call } of message.tool_calls)
        messages.push({ role: "tool", tool_call_id: id, content: lookUp.run(JSON.parse(call.arguments)) });
    }
  },

  async stream(model, input, write) {
    const body = await post({ model, messages: [user(input)], stream: true });
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent: ({ data }) => data === "[DONE]" || write(JSON.parse(data).choices[0]?.delta.content),
    });
    for await (const bytes of body) parser.feed(decoder.decode(bytes, { stream: true }));
  },
});
