import type { EmbeddingModelV3, JSONObject, LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ProviderSettings } from "../../../../schemas/model-settings.js";
import type { ModelRequest } from "../model.js";
import type { RemoteModel } from "../protocol.js";
import { type Format, hasOpenPart } from "../strict-schema.js";

type Effort = NonNullable<ModelRequest["reasoning_effort"]>;

export interface Connection {
  baseURL: string;
  /** Never left out, or the library would send the environment's key to this address. */
  apiKey: string;
  headers: Record<string, string> | undefined;
  fetch: typeof fetch;
}

/** What one protocol needs beyond the AI SDK's common interface. */
export interface Dialect {
  open(
    connection: Connection,
    settings: ProviderSettings,
  ): Promise<{ languageModel(id: string): LanguageModelV3; embeddingModel(id: string): EmbeddingModelV3 }>;
  /** The request in the protocol's own words. */
  options(model: RemoteModel, request: ModelRequest, format: Format | undefined): Partial<LanguageModelV3CallOptions>;
  /** What marks the end of a prompt's stable start, where the protocol caches only what is marked. */
  cacheMark?(id: string): Record<string, JSONObject> | undefined;
}

const thinkingTokens = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 };

/** Claude models up to 4.5 are given a number of tokens to think in, and later ones an effort. */
const takesBudget = /claude-(3|[a-z]+-4(-[015])?(-\d{8}|@|-v\d|$))/;

function claudeThinking(id: string, effort: Effort) {
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (takesBudget.test(id) || !id.includes("claude")) {
    return { thinking: { type: "enabled", budgetTokens: thinkingTokens[effort] } };
  }
  return { thinking: { type: "adaptive" }, effort: effort === "minimal" ? "low" : effort };
}

/** Claude must be given a limit. Left to itself, the library asks for the most that any model has. */
function claudeTokens(id: string, { max_tokens }: ModelRequest): number | undefined {
  return max_tokens ?? (/claude-(?![23]|v2|instant)/.test(id) ? 16_384 : undefined);
}

const anthropic: Dialect = {
  open: async (connection) => (await import("@ai-sdk/anthropic")).createAnthropic(connection),
  options: ({ id }, request) => ({
    maxOutputTokens: claudeTokens(id, request),
    providerOptions: { anthropic: request.reasoning_effort ? claudeThinking(id, request.reasoning_effort) : {} },
  }),
  cacheMark: () => ({ anthropic: { cacheControl: { type: "ephemeral" } } }),
};

const google: Dialect = {
  open: async (connection) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection),
  options({ id }, { reasoning_effort: effort }, format) {
    const thinkingLevel = effort === "none" ? "minimal" : effort === "xhigh" ? "high" : effort;
    const thinkingConfig =
      effort && (/gemini-2/.test(id) ? { thinkingBudget: thinkingTokens[effort] } : { thinkingLevel });
    // Its schemas cannot say "any object", and would hold the model to an empty one.
    const structuredOutputs = format?.type === "json_schema" && !hasOpenPart(format.schema);
    return { providerOptions: { google: { thinkingConfig, structuredOutputs } } };
  },
};

const bedrock: Dialect = {
  open: async (connection, { region, access_key_id, secret_access_key, session_token }) =>
    (await import("@ai-sdk/amazon-bedrock")).createAmazonBedrock({
      ...connection,
      region,
      accessKeyId: access_key_id,
      secretAccessKey: secret_access_key,
      sessionToken: session_token,
    }),
  options({ id, extraBody }, request, format) {
    const { reasoning_effort: effort } = request;
    const claude = effort && id.includes("claude") ? claudeThinking(id, effort) : undefined;
    const reasoningConfig = claude
      ? { ...claude.thinking, maxReasoningEffort: claude.effort }
      : effort && effort !== "none" && { type: "enabled", maxReasoningEffort: effort === "minimal" ? "low" : effort };
    const isOpen = format?.type === "json_schema" && hasOpenPart(format.schema);
    // The library signs the body, so `extra_body` goes in before that. It came from a file of JSON's types.
    const options = { reasoningConfig: reasoningConfig || undefined, ...(extraBody as JSONObject | undefined) };
    return {
      maxOutputTokens: claudeTokens(id, request),
      includeRawChunks: true,
      providerOptions: { bedrock: { ...options, structuredOutputMode: isOpen ? "jsonTool" : "auto" } },
      // An open schema goes as a forced tool, which a model that thinks refuses.
      ...(isOpen && reasoningConfig && effort !== "none" && { responseFormat: undefined }),
    };
  },
  // Other models refuse the mark.
  cacheMark: (id) =>
    /nova|claude-(3-7|3-5-haiku|[a-z]+-[4-9])/.test(id) ? { bedrock: { cachePoint: { type: "default" } } } : undefined,
};

const openai_responses: Dialect = {
  open: async (connection) => (await import("@ai-sdk/openai")).createOpenAI(connection),
  options(_, { reasoning_effort: reasoningEffort }, format) {
    const strictJsonSchema = format?.type === "json_schema" && format.strict;
    // Nothing is kept at the provider, so its reasoning comes encrypted, to be sent back.
    const forceReasoning = reasoningEffort ? true : undefined;
    return { providerOptions: { openai: { store: false, reasoningEffort, forceReasoning, strictJsonSchema } } };
  },
};

export const dialects = { anthropic, google, bedrock, openai_responses };
