import { isObject } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import { chainRefSchema } from "../../schemas/names.js";
import { type OpenAiRequest, offeredToolsSchema } from "../../schemas/openai.js";
import { ChainyardError } from "../../src/base/errors.js";
import { faultsOf, summaryOf } from "../../src/base/text/zod-faults.js";
import type { ClientRequest } from "../../src/chains/engine/client-tools.js";
import type { ChatOrder, ToolOffer } from "../../src/service/runs/chat-order.js";
import { refusal } from "../foreign-request.js";
import { answersIn, readMessages, type Said } from "./read-messages.js";

/** What a request to either endpoint asks for. `path` is where its messages are. */
export function readOrder(body: OpenAiRequest, messages: Said[], path: string): Omit<ChatOrder, "namespace"> {
  const { inputs, vars, tokens, budget } = body;
  const hasTools = body.tools || body.tool_choice || messages.some(({ calls }) => calls);
  return {
    chain: refOf(body.model),
    ...readMessages(messages, path)[0],
    inputs,
    vars,
    tokens,
    budget,
    user: userOf(body),
    metadata: body.metadata ?? undefined,
    offer: hasTools ? offerOf(body, messages, path) : undefined,
  };
}

export function userOf({ user, safety_identifier }: OpenAiRequest): string | undefined {
  return user ?? safety_identifier ?? undefined;
}

/** Clients expect 404 for any model that is not there, such as `meta/llama:8b`. */
export function refOf(model: string): string {
  if (chainRefSchema.safeParse(model).success) return model;
  const message = `There is no chain ${toJson(model.slice(0, 200))}. GET /v1/models lists them.`;
  throw new ChainyardError("not_found", message);
}

function offerOf(body: OpenAiRequest, messages: Said[], path: string): ToolOffer {
  return {
    decline() {
      const choice = body.tool_choice;
      if (choice !== "required" && !(isObject(choice) && choice.type !== "allowed_tools")) return;
      const advice = "Leave it out, or use an orchestrator with planner: native and client_tools: true.";
      throw refusal("/tool_choice", `demands a tool call, and this chain makes none for its caller. ${advice}`);
    },
    read() {
      const [asked, reported] = readMessages(messages, path, true);
      return { request: { ...readTools(body), system: asked.system }, asked, reported, answers: answersIn(messages) };
    },
  };
}

/** A chat completion has a function's fields under `function`, and a response has them beside `type`. */
function readTools(body: OpenAiRequest): ClientRequest {
  const { data, error } = offeredToolsSchema.safeParse(body);
  if (error) {
    const errors = faultsOf(offeredToolsSchema, body, error, "");
    throw new ChainyardError("invalid_request", `In the request's body: ${summaryOf(errors)}`, { errors });
  }
  const tools = (data.tools ?? []).map((tool, index) => {
    const { name, description, parameters } = tool.function ?? tool;
    if (!name) throw refusal(`/tools/${index}`, "has no name.");
    return {
      name,
      description: description ?? undefined,
      parameters: parameters ?? { type: "object", properties: {} },
    };
  });
  const request = { tools, oneAtATime: data.parallel_tool_calls === false };
  const choice = data.tool_choice ?? "auto";
  if (choice === "auto") return request;
  if (choice === "none" || (choice === "required" && tools.length > 0)) return { ...request, choice };
  const wanted = choice === "required" ? undefined : (choice.function ?? choice).name;
  const tool = tools.find(({ name }) => name === wanted);
  if (!tool) throw refusal("/tool_choice", "demands a tool that is not in tools.");
  return { ...request, choice: { name: tool.name } };
}
