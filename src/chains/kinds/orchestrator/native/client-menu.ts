import { toJson } from "../../../../../schemas/json-text.js";
import { readJsonObject } from "../../../../connectors/models/find-json.js";
import type { ToolCallPart } from "../../../../connectors/models/message.js";
import type { ModelRequest, Tool } from "../../../../connectors/models/model.js";
import type { ClientRequest, ClientTools } from "../../../engine/client-tools.js";
import type { Context } from "../../../engine/context.js";
import { Waiting } from "../../../engine/waiting.js";
import { hideKeys } from "../hide-keys.js";
import type { Note } from "../notebook.js";
import { freeName, type ToolMenu } from "./tool-menu.js";

/** A call of one of the caller's tools, under the caller's name for it. */
interface ClientCall {
  id: string;
  name: string;
  arguments: string;
}

/** The tools of one of the caller's requests, under names that the chain's own do not have. */
export class ClientMenu {
  private readonly byName = new Map<string, Tool>();

  constructor(
    private readonly request: ClientRequest | undefined,
    own: ToolMenu,
  ) {
    const isTaken = (name: string) => this.byName.has(name) || own.byName.has(name) || name === own.opener;
    for (const tool of request?.tools ?? []) this.byName.set(freeName(tool.name, isTaken), tool);
  }

  /** All the tools of a call. The caller's `none` holds for its own tools only. */
  offerBeside(own: Tool[] = []): Pick<ModelRequest, "tools" | "tool_choice"> {
    const choice = this.request?.choice;
    const callers = Array.from(this.byName, ([name, tool]) => ({ ...tool, name }));
    if (callers.length === 0 || (choice === "none" && own.length > 0)) return { tools: own[0] && own };
    const tools = [...own, ...callers];
    if (typeof choice !== "object") return { tools, tool_choice: choice };
    const [name = choice.name] = [...this.byName].find(([, tool]) => tool.name === choice.name) ?? [];
    return { tools, tool_choice: { name } };
  }

  has(name: string): boolean {
    return this.byName.has(name) && this.request?.choice !== "none";
  }

  /** The calls that can go to the caller, and a note on each that cannot. */
  read(calls: ToolCallPart[], mostActions: number): { usable: ClientCall[]; refused: Note[] } {
    const most = this.request?.oneAtATime ? 1 : mostActions;
    const usable: ClientCall[] = [];
    const refused: Note[] = [];
    for (const call of calls) {
      const { id } = call;
      const name = this.byName.get(call.name)?.name ?? call.name;
      const given = usable.length < most ? argumentsOf(call) : `At most ${most} such tools may be called at once.`;
      if (typeof given !== "string") usable.push({ id, name, arguments: toJson(given) });
      else refused.push({ id, tool: name, inputs: {}, consumed: [], error: { code: "invalid_input", message: given } });
    }
    return { usable, refused };
  }
}

function argumentsOf({ arguments: text }: ToolCallPart): object | string {
  if (hideKeys(text) !== text) return "This tool cannot be given the key of a stored result.";
  const given = readJsonObject(text);
  return typeof given === "string" ? `Its arguments cannot be read: ${given}` : given;
}

/** The results by the calls' ids. Where the caller has yet to give them, the run stops here. */
export function askClient(
  client: ClientTools,
  calls: ClientCall[],
  round: number,
  { position, execution }: Context,
): Map<string, string> {
  const results = new Map<string, string>();
  for (const [index, { id, ...call }] of calls.entries()) {
    const result = client.resultOf(`${position.key}/${round}.${index}`, call);
    if (result !== undefined) results.set(id, result);
  }
  if (results.size < calls.length) throw new Waiting([]);
  execution.replies += 1;
  if (!client.isBehind) execution.recording?.reachEnd();
  return results;
}
