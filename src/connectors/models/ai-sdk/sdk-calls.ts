import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { isObject } from "../../../../schemas/json.js";
import type { Feature } from "../../../../schemas/model-settings.js";
import { messageOf } from "../../../base/errors.js";
import { connectionFailure, errorIn, failureOf, jsonOrNothing, ProviderFailure, silence } from "../failure.js";
import type { CallOptions, ModelReply, ModelRequest } from "../model.js";
import type { RemoteModel } from "../protocol.js";
import { formatOf } from "../strict-schema.js";
import { type Dialect, dialects } from "./dialects.js";
import { sdkFetch } from "./sdk-fetch.js";
import { StreamReader } from "./stream-reader.js";
import { toPrompt, withoutBigints, withPlainFileNames, withToolsAsText } from "./to-prompt.js";

/** One try at a call in a protocol that the AI SDK speaks for us. It always streams, so that only silence counts. */
export async function chat(
  model: RemoteModel,
  request: ModelRequest,
  options: CallOptions,
  unsupported: ReadonlySet<Feature>,
): Promise<ModelReply> {
  const { limits } = model.provider;
  const [library, call] = await Promise.all([open(model), callOptions(model, request, options, unsupported)]);
  options.signal.throwIfAborted();
  const reader = new StreamReader(model, options.sink);
  const controller = new AbortController();
  const passOn = () => controller.abort(options.signal.reason);
  const expect = (limit: "first_token_ms" | "between_tokens_ms") =>
    setTimeout(() => controller.abort(silence(limits, limit)), limits[limit]);
  let timer = expect("first_token_ms");
  options.signal.addEventListener("abort", passOn);
  try {
    const { stream } = await library.languageModel(model.id).doStream({ ...call, abortSignal: controller.signal });
    for await (const event of stream) {
      if (!reader.read(event)) continue;
      clearTimeout(timer);
      timer = expect("between_tokens_ms");
    }
    controller.signal.throwIfAborted();
    return reader.reply();
  } catch (error) {
    controller.signal.throwIfAborted();
    throw toFailure(error);
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener("abort", passOn);
    controller.abort();
  }
}

export async function embed(model: RemoteModel, texts: string[], abortSignal: AbortSignal): Promise<unknown[]> {
  if (model.provider.settings.protocol === "anthropic") {
    throw new ProviderFailure("permanent", "Anthropic's protocol has no embeddings. Use another provider for them.");
  }
  const embedder = (await open(model)).embeddingModel(model.id);
  const most = (await embedder.maxEmbeddingsPerCall) ?? texts.length;
  if (texts.length > most) throw new ProviderFailure("permanent", `a batch has at most ${most} texts.`);
  try {
    return (await embedder.doEmbed({ values: texts, abortSignal })).embeddings;
  } catch (error) {
    abortSignal.throwIfAborted();
    throw toFailure(error);
  }
}

function dialectOf({ provider }: RemoteModel): Dialect {
  const { protocol } = provider.settings;
  if (protocol === "openai") throw new Error("Chat completions do not go through the AI SDK.");
  return dialects[protocol];
}

function open(model: RemoteModel) {
  const { baseUrl: baseURL, settings } = model.provider;
  const { api_key: apiKey = "", headers } = settings;
  return dialectOf(model).open({ baseURL, apiKey, headers, fetch: sdkFetch(model) }, settings);
}

async function callOptions(
  model: RemoteModel,
  request: ModelRequest,
  options: CallOptions,
  unsupported: ReadonlySet<Feature>,
): Promise<LanguageModelV3CallOptions> {
  const dialect = dialectOf(model);
  const { tools, tool_choice: choice } = request;
  const isBedrock = model.provider.settings.protocol === "bedrock";
  const named = isBedrock ? withPlainFileNames(request.messages) : request.messages;
  const messages = isBedrock && (!tools?.length || choice === "none") ? withToolsAsText(named) : named;
  const cacheMark = unsupported.has("cache_marks") ? undefined : dialect.cacheMark?.(model.id);
  const format = formatOf(request.schema, unsupported);
  // A schema only guides the model, and its answer is checked against the exact one.
  const schema = format?.type === "json_schema" ? withoutBigints(format.schema, Number) : undefined;
  return {
    prompt: await toPrompt(model.name, { ...request, messages }, options, cacheMark),
    maxOutputTokens: request.max_tokens,
    temperature: request.temperature,
    topP: request.top_p,
    stopSequences: request.stop?.length ? request.stop : undefined,
    seed: request.seed,
    responseFormat: format && { type: "json", name: "answer", schema },
    tools: tools?.map(({ name, description, parameters }) => {
      // The Responses API takes a tool for strict unless it is told otherwise, and then demands every argument.
      const strict = model.provider.settings.protocol === "openai_responses" ? false : undefined;
      return { type: "function", name, description, inputSchema: withoutBigints(parameters, Number), strict };
    }),
    toolChoice: typeof choice === "object" ? { type: "tool", toolName: choice.name } : choice && { type: choice },
    headers: { traceparent: options.traceparent },
    ...dialect.options(model, request, format),
  };
}

/** The libraries throw errors of their own, wrap ours, and pass on what a stream says as it is. */
function toFailure(error: unknown): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  if (error instanceof Error && "code" in error && /^(UND_ERR|ECONN|EPIPE|ETIMEDOUT)/.test(String(error.code))) {
    return connectionFailure(error, true);
  }
  if (error instanceof Error && error.cause instanceof Error) return toFailure(error.cause);
  if (!isObject(error)) return new ProviderFailure("permanent", messageOf(error));
  const body = typeof error.responseBody === "string" ? jsonOrNothing(error.responseBody) : undefined;
  const said = errorIn(body) ?? (isObject(body) ? body : (errorIn(error) ?? error));
  // An error's message is not enumerable. What it says of itself counts for more than the status that a library guesses.
  const fields = { ...said, message: said.message };
  const failure = failureOf(fields);
  return failure.particulars.status === undefined ? failureOf(fields, Number(error.statusCode ?? 200)) : failure;
}
