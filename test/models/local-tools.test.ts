import { expect, test } from "vitest";
import { asMessage, toolCallsOf } from "../../src/connectors/models/model.js";
import { callOptions, question, recordingSink } from "./fixture.js";
import { chatTemplate, tinyLlama } from "./tiny-models.js";
import { useHub } from "./use-hub.js";

const local = useHub();

const templateWithTools = `{% if tools %}{{ '<|im_start|>system\n' }}{% for tool in tools %}{{ tool | tojson }}{% endfor %}{{ '<|im_end|>\n' }}{% endif %}
{%- for message in messages %}{{ '<|im_start|>' + message.role + '\n' + (message.content or '') }}
{%- for call in message.tool_calls or [] %}{{ '<use>{"name": "' + call.function.name + '", "arguments": ' }}{{ call.function.arguments | tojson }}{{ '}</use>' }}
{%- endfor %}{{ '<|im_end|>\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}`;

// These models know nothing of the tools, so only the grammar can make their calls right.
const taking = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const tools = [
  {
    name: "forecast",
    description: "Tomorrow's weather",
    parameters: taking({ city: { anyOf: [{ const: "Tromsø" }] } }),
  },
  { name: "time", parameters: { type: "object", additionalProperties: false } },
];
const callsIn = (reply) => toolCallsOf(reply).map((call) => [call.name, JSON.parse(call.arguments)]);

function modelSaying(pieces, template) {
  local.hub.repositories["owner/tiny"] = tinyLlama(pieces, { template }).files;
  const models = local.open({ default_model: "hf:owner/tiny" });
  return (request, options = {}) => models.complete({ ...question, tools, ...request }, callOptions(options));
}

test.each([
  ["knows tools", templateWithTools, ["<u", "se>"]],
  ["does not know tools", chatTemplate, ["<tool", "_call>"]],
])("a model whose template %s calls them, held to their schemas", async (_, template, marker) => {
  const ask = modelSaying(["Looking.", ...marker], template);
  const sink = recordingSink();
  const reply = await ask({}, { sink });
  expect([reply.finish_reason, reply.text, sink.text()]).toEqual(["tool_calls", "Looking.", "Looking."]);
  expect(reply.parts[0]).toEqual({ type: "text", text: "Looking." });
  expect(callsIn(reply)).toEqual([["forecast", { city: "Tromsø" }]]);

  const forced = await ask({ tool_choice: { name: "time" } });
  expect([forced.text, callsIn(forced)]).toEqual(["", [["time", {}]]]);
  expect(forced.input_tokens).toBeLessThan(reply.input_tokens);
  const cut = await ask({ tool_choice: "required", max_tokens: 5 });
  expect([cut.finish_reason, cut.parts]).toEqual(["length", undefined]);

  // Each byte is a token, so the count shows that the result reached the prompt.
  const answerFrom = (text) => {
    const result = { type: "tool_result", id: toolCallsOf(reply)[0].id, name: "forecast", text };
    return ask({
      messages: [...question.messages, asMessage(reply), { role: "tool", content: [result] }],
      tool_choice: "none",
    });
  };
  const [short, long] = [await answerFrom("Rain"), await answerFrom("Rainbow")];
  expect([short.finish_reason, short.text, long.input_tokens - short.input_tokens]).toEqual(["stop", "Looking.", 3]);
});

test("a taught model that would repeat a call answers instead, unless the call had failed", async () => {
  const ask = modelSaying(["<tool_call>"], chatTemplate);
  const reply = await ask({});
  const after = (is_error) => {
    const result = { type: "tool_result", id: toolCallsOf(reply)[0].id, name: "forecast", text: "Rain", is_error };
    return ask({ messages: [...question.messages, asMessage(reply), { role: "tool", content: [result] }] });
  };
  expect([(await after(false)).finish_reason, (await after(true)).finish_reason]).toEqual(["stop", "tool_calls"]);
});

test("a model that needs no tool answers, in text or to a schema", async () => {
  const ask = modelSaying(['"Hi <b>"'], chatTemplate);
  for (const request of [{}, { schema: { type: "string" } }])
    expect(await ask(request)).toMatchObject({ text: '"Hi <b>"', finish_reason: "stop" });
});

test("a model that may not call cannot begin with a call", async () => {
  const reply = await modelSaying(["<tool_call>"], chatTemplate)({ tool_choice: "none" });
  expect([reply.finish_reason, reply.text]).toEqual(["stop", expect.stringMatching(/^[^<]/)]);
});
