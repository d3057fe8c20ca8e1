import type { ChatCompletionCreateParamsBase as RequestBody } from "openai/resources/chat/completions";
import { type Message, textOf } from "../message.js";
import type { ModelRequest } from "../model.js";
import type { ProviderFailure } from "./failure.js";
import { schemaFormat } from "./schema-format.js";

export type TokenField = "max_tokens" | "max_completion_tokens";

const droppable = ["temperature", "top_p", "stop", "seed", "stream_options"] as const;

/** Something that a server may refuse, and that a call can do without. */
export type Feature = (typeof droppable)[number] | TokenField | "json_schema" | "json_object";

/** Only what the request sets, less what the server has refused. */
export function requestBody(
  id: string,
  request: ModelRequest,
  stream: boolean,
  tokenField: TokenField,
  refused: ReadonlySet<Feature>,
): RequestBody {
  const body: RequestBody = { model: id, messages: withOneSystemMessage(request.messages).map(toChatMessage) };
  if (request.temperature !== undefined) body.temperature = request.temperature;
  if (request.top_p !== undefined) body.top_p = request.top_p;
  if (request.stop?.length) body.stop = request.stop;
  if (request.seed !== undefined) body.seed = request.seed;
  if (request.max_tokens !== undefined) {
    const other = tokenField === "max_tokens" ? "max_completion_tokens" : "max_tokens";
    const field = refused.has(tokenField) ? other : tokenField;
    if (!refused.has(field)) body[field] = request.max_tokens;
  }
  if (request.schema) {
    if (!refused.has("json_schema")) body.response_format = schemaFormat(request.schema);
    else if (!refused.has("json_object")) body.response_format = { type: "json_object" };
  }
  if (stream) {
    body.stream = true;
    body.stream_options = { include_usage: true };
  }
  if (refused.size > 0) for (const field of droppable) if (refused.has(field)) delete body[field];
  return body;
}

function toChatMessage(message: Message): RequestBody["messages"][number] {
  return { role: message.role === "tool" ? "user" : message.role, content: textOf(message) };
}

export function withOneSystemMessage(messages: Message[]): Message[] {
  if (messages.findLastIndex(({ role }) => role === "system") <= 0) return messages;
  const content = messages.flatMap((message) => (message.role === "system" ? message.content : [])).join("\n\n");
  return [{ role: "system", content }, ...messages.filter(({ role }) => role !== "system")];
}

const unsupported =
  /unsupported|not (currently |yet )?(support|allowed|permitted|available)|n't support|unknown|unrecogni[sz]ed|unavailable|unexpected|deprecated|must be '|cannot both/i;
const aboutFormat = /response[_ ]format|json[_ ](schema|object|mode)|response_schema|grammar|(generate|validate) json/i;
const aboutThisSchema = /invalid (json )?schema|in context|response_schema|grammar|keyword|propert/i;

/**
 * What a failure says that the server will not take, of what was sent. It is `always` refused when the fault lies with
 * the model, and not with this call's schema or values.
 */
export function refusedFeature(
  failure: ProviderFailure,
  body: RequestBody,
): { feature: Feature; always: boolean } | undefined {
  const { status = 400, param } = failure.particulars;
  if (failure.kind === "overflow" || ![400, 422, 500, 501].includes(status)) return undefined;
  const complaint = `${param ?? ""} ${failure.message}`;
  const format = body.response_format?.type;
  if (format && format !== "text" && aboutFormat.test(complaint)) {
    return { feature: format, always: unsupported.test(complaint) && !aboutThisSchema.test(complaint) };
  }
  if (!unsupported.test(complaint)) return undefined;
  const sent = [...droppable, "max_tokens", "max_completion_tokens"] as const;
  for (const word of complaint.split(/\W+/)) {
    const feature = sent.find((field) => field === word && field in body);
    if (feature) return { feature, always: !/cannot both/i.test(complaint) };
  }
  return undefined;
}
