import { toJson } from "../../schemas/json-text.js";
import type { OpenAiMessage } from "../../schemas/openai.js";
import { ChainyardError } from "../../src/base/errors.js";
import type { Exchange } from "../../src/chains/engine/history.js";
import { paragraphs } from "../../src/chains/prompts/form.js";
import type { RunOrder } from "../../src/service/runs/order.js";

/** No chain's memory has a wider window, so older exchanges are not worth storing with the run. */
const mostExchanges = 1000;

/**
 * A caller's messages as a run takes them. Messages of one side that follow each other are one turn. A chain makes no
 * tool calls for its caller, so another model's, with their results, are quoted after the question that led to them.
 */
export function readMessages(messages: OpenAiMessage[]): Pick<RunOrder, "message" | "history" | "system"> {
  const exchanges: Exchange[] = [];
  let system = "";
  let open = { input: "", output: "" };
  const hear = (text: string) => {
    if (open.output !== "") {
      exchanges.push(open);
      open = { input: "", output: "" };
    }
    open.input = joined(open.input, text);
  };

  for (const [index, message] of messages.entries()) {
    const { role } = message;
    const text = textOf(message, index);
    const calls = callsOf(message);
    if (role === "system" || role === "developer") system = joined(system, text);
    else if (role === "user") hear(text);
    else if (role !== "assistant") hear(`Tool result (${message.tool_call_id ?? message.name ?? "tool"}): ${text}`);
    else if (calls !== "") hear(paragraphs(text && `Assistant: ${text}`, calls));
    else open.output = joined(open.output, text);
  }

  if (open.output !== "") {
    throw refusal("/messages", "ends with the assistant's, which a chain cannot continue. End with the user's.");
  }
  if (open.input === "" && !messages.some(({ role }) => role === "user")) {
    if (system === "") throw refusal("/messages", "holds no text. Add a message with the role user.");
    return { message: system };
  }
  return {
    message: open.input,
    system: system || undefined,
    history: exchanges.length > 0 ? [["", exchanges.slice(-mostExchanges)]] : undefined,
  };
}

/** Unlike joining a list, this does not copy the text so far, however many messages add to it. */
function joined(before: string, text: string): string {
  return before && text ? `${before}\n\n${text}` : before || text;
}

function textOf({ content, refusal: refused }: OpenAiMessage, index: number): string {
  if (!Array.isArray(content)) return content ?? refused ?? "";
  const texts = content.map((part, place) => {
    const path = `/messages/${index}/content/${place}`;
    if (part.type !== "text" && part.type !== "refusal")
      throw refusal(path, `has the type ${toJson(part.type.slice(0, 40))}, and a chain takes only text.`);
    const text = part[part.type];
    if (typeof text !== "string") throw refusal(`${path}/${part.type}`, "is required.");
    return text;
  });
  return texts.join("\n");
}

function callsOf({ tool_calls, function_call }: OpenAiMessage): string {
  const calls = tool_calls ?? (function_call ? [{ id: function_call.name, function: function_call }] : []);
  return calls
    .map(({ id, function: called }) => `Tool call (${id ?? "tool"}): ${called?.name ?? ""} ${called?.arguments ?? ""}`)
    .join("\n");
}

function refusal(path: string, complaint: string): ChainyardError {
  const message = `${path} ${complaint}`;
  return new ChainyardError("invalid_request", message, { errors: [{ path, code: "invalid_field", message }] });
}
