import { toJson } from "../../schemas/json-text.js";
import type { ResponseInputItem, ResponseRequest } from "../../schemas/openai-responses.js";
import { refusal } from "../foreign-request.js";
import { readContent } from "./read-content.js";
import type { Said } from "./read-messages.js";

/** No chain's memory has a wider window. */
const mostReferences = 1000;

/** The `instructions` and `input` of a response, as messages. `textOf` gives an earlier answer by its item's id. */
export async function readItems(
  { instructions, input }: ResponseRequest,
  textOf: (itemId: string) => Promise<string | undefined>,
): Promise<Said[]> {
  const messages: Said[] = instructions ? [{ role: "system", text: instructions }] : [];
  if (typeof input === "string") return [...messages, { role: "user", text: input }];
  let references = input.filter(isReference).length;
  for (const [index, item] of input.entries()) {
    const path = `/input/${index}`;
    const { type, id, role, content, call_id, name, arguments: given, output } = item;
    if (isReference(item)) {
      const text = references-- > mostReferences ? "…" : await textOf(id ?? "");
      if (text === undefined)
        throw refusal(
          path,
          "names no stored answer of this chain, key and user. Send its text, as `store: false` has clients do.",
        );
      messages.push({ role: "assistant", text });
    } else if (type === "function_call") {
      // The text and the calls of one reply are items of their own here.
      const last = messages.at(-1);
      const reply: Said = last?.role === "assistant" ? last : { role: "assistant", text: "" };
      if (reply !== last) messages.push(reply);
      reply.calls ??= [];
      reply.calls.push({
        id: required(call_id, path, "call_id"),
        name: required(name, path, "name"),
        arguments: given ?? "",
      });
    } else if (type === "function_call_output") {
      const result = readContent("tool", required(output, path, "output"), `${path}/output`);
      messages.push({ ...result, answers: required(call_id, path, "call_id") });
    } else if (!type || type === "message")
      messages.push(readContent(required(role, path, "role"), required(content, path, "content"), `${path}/content`));
    else if (type !== "reasoning")
      throw refusal(
        path,
        `has the type ${toJson(type.slice(0, 40))}, and a chain takes only messages and function calls.`,
      );
  }
  return messages;
}

function isReference({ type, id, role }: ResponseInputItem): boolean {
  return type === "item_reference" || Boolean(!type && !role && id);
}

function required<Value>(value: Value | null | undefined, path: string, field: string): Value {
  if (value === null || value === undefined) throw refusal(`${path}/${field}`, "is required.");
  return value;
}
