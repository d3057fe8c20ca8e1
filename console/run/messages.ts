import { parseExactly } from "../api/json.js";
import { type Child, element } from "../view/dom.js";
import { textBlock } from "../view/panel.js";
import { listOf, readable, stringOf, valuesOf } from "../view/values.js";

/** A message's content as text. Its parts that are not text are a line each. */
export function contentText(content: unknown): string {
  return stringOf(content) ?? listOf(content).map(partText).filter(Boolean).join("\n");
}

function partText(part: unknown): string | undefined {
  const { type, name, text, media_type, arguments: written } = valuesOf(part);
  if (type === "tool_call") return callText(name, objectIn(written) ?? written);
  if (type === "tool_result") return `${name} → ${text}`;
  return type === "file" ? `[${name ?? "file"}: ${media_type}]` : stringOf(text);
}

/** A tool with its inputs, as in `weather(city: "Oslo")`. */
export function callText(tool: unknown, inputs: unknown): string {
  const named = Object.entries(valuesOf(inputs)).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return `${readable(tool)}(${stringOf(inputs) ?? named.join(", ")})`;
}

/** A planner's reply as its thought and its actions, or nothing if it is no plan. */
export function planView(reply: unknown): Child {
  const { text, parts } = valuesOf(reply);
  if (parts) return textBlock(contentText(parts));
  const { thought, actions } = valuesOf(objectIn(text));
  if (!Array.isArray(actions)) return undefined;
  const lines = actions.map(valuesOf).map(({ id, tool, inputs }) => `${id ? `${id}: ` : ""}${callText(tool, inputs)}`);
  return [element("p", {}, stringOf(thought)), textBlock(lines.join("\n") || "No more actions.")];
}

/** A model may write words, or a code fence, around its JSON. */
function objectIn(written: unknown): unknown {
  try {
    return parseExactly(/\{.*\}/s.exec(String(written))?.[0] ?? "");
  } catch {
    return undefined;
  }
}
