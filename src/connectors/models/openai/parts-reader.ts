import { isObject, type Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import { jsonOrNothing } from "../failure.js";
import type { ReplyPart, ToolCallPart } from "../message.js";

/** Gathers a reply's tool calls, and the reasoning that goes back with them, from the pieces that servers send. */
export class PartsReader {
  private readonly calls: ToolCallPart[] = [];
  private readonly byIndex = new Map<unknown, ToolCallPart>();
  /** By the field that it came in. */
  private readonly reasoning: Record<string, string> = {};
  /** OpenRouter's signed blocks. */
  private readonly details: Values[] = [];

  constructor(private readonly model: string) {}

  /** Takes a message or a delta, and gives the number of characters that it kept. */
  read(said: Values): number {
    let length = 0;
    for (const field of ["reasoning_content", "reasoning"]) {
      const text = said[field];
      if (typeof text !== "string") continue;
      this.reasoning[field] = (this.reasoning[field] ?? "") + text;
      length += text.length;
    }
    for (const detail of objectsIn(said.reasoning_details)) length += this.readDetail(detail);
    for (const piece of objectsIn(said.tool_calls)) length += this.readCall(piece);
    return length;
  }

  parts(text: string): ReplyPart[] {
    const calls = this.calls.filter(({ name }) => name !== "");
    if (calls.length === 0) return [];
    const parts: ReplyPart[] = text === "" ? calls : [{ type: "text", text }, ...calls];
    const data = this.details.length > 0 ? { reasoning_details: this.details } : this.reasoning;
    if (Object.keys(data).length === 0) return parts;
    return [{ type: "reasoning", text: "", opaque: { model: this.model, data } }, ...parts];
  }

  private readCall(piece: Values): number {
    const { name, arguments: written } = isObject(piece.function) ? piece.function : piece;
    const [id, tool] = [stringOr(piece.id), stringOr(name)];
    const text = typeof written === "string" ? written : written == null ? "" : toJson(written);
    const index = piece.index ?? undefined;
    let call = id === "" ? undefined : this.calls.findLast((earlier) => earlier.id === id);
    if (!call || index !== undefined) call = index === undefined ? this.calls.at(-1) : this.byIndex.get(index);
    if (!call || startsAnother(call, id, tool, text, index !== undefined)) {
      call = { type: "tool_call", id, name: tool, arguments: "" };
      this.calls.push(call);
    }
    this.byIndex.set(index, call);
    call.id ||= id;
    call.name ||= tool;
    // Some servers open a call with `{}`, and then send its arguments.
    call.arguments = call.arguments === "{}" && text !== "" ? text : call.arguments + text;
    // Gemini's signature of its thoughts.
    if (piece.extra_content) call.opaque = { model: this.model, data: { extra_content: piece.extra_content } };
    return id.length + tool.length + text.length;
  }

  private readDetail(detail: Values): number {
    const last = this.details.at(-1);
    const field = ["text", "summary"].find((name) => detail.type === `reasoning.${name}`);
    if (field && last && last.type === detail.type && last.index === detail.index) {
      const signature = detail.signature || last.signature;
      Object.assign(last, detail, { [field]: stringOr(last[field]) + stringOr(detail[field]), signature });
    } else this.details.push(detail);
    return stringOr(detail[field ?? "data"]).length;
  }
}

/** Servers may give every call the index 0 or none, and may repeat the name, or make up an id, in each piece. */
function startsAnother(call: ToolCallPart, id: string, name: string, text: string, hasIndex: boolean): boolean {
  if (name === "" || call.name === "") return false;
  if (name !== call.name || (id !== "" && call.id !== "" && id !== call.id && !hasIndex)) return true;
  const isWhole = () => call.arguments === "" || isObject(jsonOrNothing(call.arguments));
  if (id !== "" && id !== call.id) return isWhole();
  return call.arguments !== "" && (text.startsWith("{") || (text === "" && !hasIndex && id === "")) && isWhole();
}

function objectsIn(list: unknown): Values[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

function stringOr(value: unknown): string {
  return typeof value === "string" ? value : "";
}
