// How each protocol's server answers, shaped from its API reference and the schemas in its SDK.
// `stream` gives the pieces of a reply: `{ text, calls: [[name, json]], signature, ending }`. Each reports 100 input
// tokens, of which 60 were cached, and 20 output tokens. The last `closing` pieces say that the reply has ended.
import { crc32 } from "node:zlib";
import { chunk, done, event } from "../support/model-server.js";

const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)].filter(Boolean);
const named = (type, data = {}) => `event: ${type}\n${event({ type, ...data })}`;

const openai = {
  id: "gpt-5",
  path: "/v1/chat/completions",
  key: ["authorization", "Bearer secret-key"],
  endings: { stop: "stop", length: "length", content_filter: "content_filter" },
  closing: 3,
  stream: ({ text, calls, signature, ending }) => [
    chunk({ role: "assistant", reasoning_content: signature }),
    ...halves(text).map((piece) => chunk(piece)),
    ...calls.flatMap(([name, json], index) => [
      chunk({ tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name, arguments: "" } }] }),
      ...halves(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, calls.length > 0 ? "tool_calls" : ending),
    event({
      choices: [],
      usage: { prompt_tokens: 100, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 60 } },
    }),
    done,
  ],
  error: (_, message) => ({ error: { message, type: "invalid_request_error", code: null } }),
  overloaded: event({ error: { message: "Overloaded", type: "server_error" } }),
  tooLong: "This model's maximum context length is 8192 tokens.",
  sends: {
    schema: '"response_format":{"type":"json_schema"',
    tool: '"function":{"name":"weather"',
    forced: '"tool_choice":{"type":"function","function":{"name":"weather"}}',
    result: '"tool_call_id":"call_0","content":"Cold"',
    effort: '"reasoning_effort":"low"',
    image: '"url":"data:image/png;base64,AQIDBA=="',
    pdf: '"file_data":"data:application/pdf;base64,AQIDBA=="',
  },
};

const openai_responses = {
  ...openai,
  path: "/v1/responses",
  endings: { stop: undefined, length: "max_output_tokens", content_filter: "content_filter" },
  closing: 1,
  stream({ text, calls, signature, ending }) {
    const items = [
      ...(signature ? [[{ type: "reasoning", id: "rs_1", encrypted_content: signature, summary: [] }]] : []),
      ...(text ? [[{ type: "message", id: "msg_1" }, "output_text", text]] : []),
      ...calls.map(([name, json], index) => [
        {
          type: "function_call",
          id: `fc_${index}`,
          call_id: `call_${index}`,
          name,
          arguments: json,
          status: "completed",
        },
        "function_call_arguments",
        json,
      ]),
    ];
    const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 20 };
    return [
      named("response.created", { response: { id: "resp_1", created_at: 1, model: "gpt-5" } }),
      ...items.flatMap(([item, kind, written = ""], output_index) => [
        named("response.output_item.added", { output_index, item }),
        ...halves(written).map((delta) => named(`response.${kind}.delta`, { item_id: item.id, output_index, delta })),
        named("response.output_item.done", { output_index, item }),
      ]),
      named(ending ? "response.incomplete" : "response.completed", {
        response: { usage, incomplete_details: ending && { reason: ending } },
      }),
    ];
  },
  overloaded: named("error", {
    sequence_number: 1,
    error: { type: "server_error", code: "server_error", message: "Overloaded" },
  }),
  tooLong: "Your input exceeds the context window of this model.",
  sends: {
    schema: '"format":{"type":"json_schema","strict":true',
    tool: '"type":"function","name":"weather"',
    forced: '"tool_choice":{"type":"function","name":"weather"}',
    result: '"type":"function_call_output","call_id":"call_0","output":"Cold"',
    effort: '"reasoning":{"effort":"low"',
    image: '"image_url":"data:image/png;base64,AQIDBA=="',
    pdf: openai.sends.pdf,
  },
};

const anthropic = {
  id: "claude-sonnet-4-5",
  path: "/v1/messages",
  key: ["x-api-key", "secret-key"],
  endings: { stop: "end_turn", length: "max_tokens", refusal: "refusal" },
  closing: 2,
  stream({ text, calls, signature, ending }) {
    const thinking = [
      { type: "thinking_delta", thinking: "Hmm." },
      { type: "signature_delta", signature },
    ];
    const blocks = [
      ...(signature ? [[{ type: "thinking", thinking: "" }, thinking]] : []),
      ...(text ? [[{ type: "text", text: "" }, halves(text).map((text) => ({ type: "text_delta", text }))]] : []),
      ...calls.map(([name, json], index) => [
        { type: "tool_use", id: `call_${index}`, name, input: {} },
        halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ];
    const usage = { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 };
    return [
      named("message_start", { message: { id: "msg_1", role: "assistant", content: [], usage } }),
      ...blocks.flatMap(([content_block, deltas], index) => [
        named("content_block_start", { index, content_block }),
        ...deltas.map((delta) => named("content_block_delta", { index, delta })),
        named("content_block_stop", { index }),
      ]),
      named("message_delta", {
        delta: { stop_reason: calls.length > 0 ? "tool_use" : ending },
        usage: { output_tokens: 20 },
      }),
      named("message_stop"),
    ];
  },
  error: (_, message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  overloaded: named("error", { error: { type: "overloaded_error", message: "Overloaded" } }),
  tooLong: "prompt is too long: 300000 tokens > 200000 maximum",
  sends: {
    schema: '"format":{"type":"json_schema"',
    tool: '"tools":[{"name":"weather"',
    forced: '"tool_choice":{"type":"tool","name":"weather"}',
    result: '"type":"tool_result","tool_use_id":"call_0","content":"Cold"',
    effort: '"thinking":{"type":"enabled","budget_tokens":2048}',
    image: '"media_type":"image/png","data":"AQIDBA=="',
    pdf: '"media_type":"application/pdf","data":"AQIDBA=="',
    cacheMark: '"cache_control":{"type":"ephemeral"}',
  },
};

const google = {
  id: "gemini-2.5-flash",
  path: "/v1/models/gemini-2.5-flash:streamGenerateContent",
  key: ["x-goog-api-key", "secret-key"],
  endings: { stop: "STOP", length: "MAX_TOKENS", content_filter: "RECITATION", incomplete: "MALFORMED_FUNCTION_CALL" },
  closing: 1,
  stream({ text, calls, signature, ending }) {
    const said = (part) => event(`{"candidates":[{"content":{"role":"model","parts":[${part}]}}]}`);
    const signed = (index) => (signature && index === 0 ? `,"thoughtSignature":"${signature}"` : "");
    const counts = {
      promptTokenCount: 100,
      cachedContentTokenCount: 60,
      candidatesTokenCount: 15,
      thoughtsTokenCount: 5,
    };
    return [
      ...halves(text).map((text) => said(JSON.stringify({ text }))),
      ...calls.map(([name, json], index) =>
        said(`{"functionCall":{"name":"${name}","args":${json || "{}"}}${signed(index)}}`),
      ),
      event({ candidates: [{ finishReason: ending }], usageMetadata: counts }),
    ];
  },
  error: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),
  overloaded: event({ error: { code: 503, message: "Overloaded", status: "UNAVAILABLE" } }),
  tooLong: "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
  sends: {
    schema: '"responseSchema":{',
    tool: '"functionDeclarations":[{"name":"weather"',
    forced: '"mode":"ANY","allowedFunctionNames":["weather"]',
    result: '"content":"Cold"',
    effort: '"thinkingConfig":{"thinkingBudget":2048}',
    image: '"mimeType":"image/png","data":"AQIDBA=="',
    pdf: '"mimeType":"application/pdf","data":"AQIDBA=="',
  },
};

/** One message of AWS's binary event stream. */
function frame(name, payload, kind = "event") {
  const header = (key, value) => [
    Buffer.from([key.length]),
    Buffer.from(key),
    Buffer.from([7, 0, value.length]),
    Buffer.from(value),
  ];
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const headers = Buffer.concat([...header(":message-type", kind), ...header(`:${kind}-type`, name)]);
  const body = Buffer.from(JSON.stringify(payload));
  return checked(checked(word(16 + headers.length + body.length), word(headers.length)), headers, body);
}

const bedrock = {
  id: "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
  path: "/v1/model/us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/converse-stream",
  key: openai.key,
  endings: { stop: "end_turn", length: "max_tokens", content_filter: "guardrail_intervened" },
  closing: 2,
  stream({ text, calls, signature, ending }) {
    const blocks = [
      ...(signature
        ? [[undefined, [{ reasoningContent: { text: "Hmm." } }, { reasoningContent: { signature } }]]]
        : []),
      ...(text ? [[undefined, halves(text).map((text) => ({ text }))]] : []),
      ...calls.map(([name, json], index) => [
        { toolUse: { toolUseId: `call_${index}`, name } },
        halves(json).map((input) => ({ toolUse: { input } })),
      ]),
    ];
    return [
      frame("messageStart", { role: "assistant" }),
      ...blocks.flatMap(([start, deltas], contentBlockIndex) => [
        ...(start ? [frame("contentBlockStart", { contentBlockIndex, start })] : []),
        ...deltas.map((delta) => frame("contentBlockDelta", { contentBlockIndex, delta })),
        frame("contentBlockStop", { contentBlockIndex }),
      ]),
      frame("messageStop", { stopReason: calls.length > 0 ? "tool_use" : ending }),
      frame("metadata", { usage: { inputTokens: 40, cacheReadInputTokens: 60, outputTokens: 20, totalTokens: 120 } }),
    ];
  },
  error: (_, message) => ({ message }),
  overloaded: frame("serviceUnavailableException", { message: "Overloaded" }, "exception"),
  tooLong: "Input is too long for requested model.",
  sends: {
    schema: '"required":["sky"]',
    tool: '"toolSpec":{"name":"weather"',
    forced: '"toolChoice":{"tool":{"name":"weather"}}',
    result: '"toolUseId":"call_0","content":[{"text":"Cold"}]',
    effort: anthropic.sends.effort,
    image: '"format":"png","source":{"bytes":"AQIDBA=="}',
    pdf: '"source":{"bytes":"AQIDBA=="}',
    cacheMark: '"cachePoint":{"type":"default"}',
  },
};

export const standIns = { openai, openai_responses, anthropic, google, bedrock };
