import { LRUCache } from "lru-cache";
import { toJson } from "../../../../schemas/json-text.js";
import type { Feature } from "../../../../schemas/model-settings.js";
import { digestOf } from "../../../base/digest.js";
import { ProviderFailure } from "../failure.js";
import type { ChatModel, ModelRequest } from "../model.js";
import type { Protocol } from "../protocol.js";
import { formatOf } from "../strict-schema.js";

const parameters = ["temperature", "top_p", "stop", "seed", "reasoning_effort"] as const;

const saysUnsupported =
  /unsupported|not (currently |yet )?(support|allowed|permitted|available)|n't support|unknown|unrecogni[sz]ed|unavailable|unexpected|deprecated|(must|should) be '|cannot both|must be verified/i;
const aboutFormat =
  /response[_ ]?(format|schema|mime)|json[_ ](schema|object|mode)|(output_config|text)\.format|toolChoice\.any|grammar|(generate|validate) json/i;
const aboutStrictness = /json_schema\W+strict\b/i;
const aboutThisSchema =
  /invalid (json )?schema|in context|response_?schema|grammar|keyword|propert|(generate|validate) json/i;

/**
 * A model that does without what its server refuses. That is no retry, and it ends: each round sends one feature less.
 *
 * A refusal is remembered once the call has succeeded without the feature. A caller's own values may be the cause, so
 * it is remembered only for calls with the very same parameters, unless it is about a form that no caller chooses.
 */
export function withQuirks(protocol: Protocol, known: readonly Feature[]): ChatModel {
  const always = new Set(known);
  let byParameters: LRUCache<string, Feature[]> | undefined;

  return {
    async complete(request, options) {
      const key = () => digestOf(toJson([parametersOf(request), options.sink !== undefined]));
      const remembered = byParameters?.get(key());
      let unsupported = remembered ? new Set([...always, ...remembered]) : always;
      const learned: Feature[] = [];
      for (;;) {
        const sent = without(request, unsupported);
        try {
          const reply = await protocol(sent, options, unsupported);
          if (learned.length === 0) return reply;
          for (const feature of learned) if (holdsForAll(feature, learned, request)) always.add(feature);
          byParameters ??= new LRUCache({ max: 256 });
          byParameters.set(key(), [...(remembered ?? []), ...learned]);
          return reply;
        } catch (error) {
          if (!(error instanceof ProviderFailure)) throw error;
          const feature = refusedFeature(error, sent, unsupported);
          if (!feature || options.sink?.retract() === false) throw error;
          if (!(feature.startsWith("json_") && aboutThisSchema.test(error.message))) learned.push(feature);
          unsupported = new Set([...unsupported, feature]);
        }
      }
    },
  };
}

function holdsForAll(feature: Feature, learned: Feature[], { stop, tools }: ModelRequest): boolean {
  if (feature === "json_object") return !stop?.length && !tools?.length;
  if (feature.startsWith("max_")) return learned.filter((other) => other.startsWith("max_")).length === 1;
  return feature === "stream_options" || feature === "loose_schema";
}

function parametersOf({ messages, tools, seed, ...others }: ModelRequest) {
  return { ...others, tools: Boolean(tools?.length), seed: seed !== undefined };
}

function without(request: ModelRequest, unsupported: ReadonlySet<Feature>): ModelRequest {
  if (unsupported.size === 0) return request;
  const kept = { ...request };
  for (const parameter of parameters) if (unsupported.has(parameter)) delete kept[parameter];
  return kept;
}

/** What a failure says that the server will not take, of what was sent. */
function refusedFeature(failure: ProviderFailure, sent: ModelRequest, unsupported: ReadonlySet<Feature>) {
  const { status = 400, param = "", features = [] } = failure.particulars;
  if (failure.kind === "overflow" || ![400, 422, 500, 501].includes(status)) return undefined;
  const complaint = `${param} ${failure.message}`;
  const format = formatOf(sent.schema, unsupported);
  if (format?.type === "json_schema" && !format.strict && aboutStrictness.test(complaint)) return "loose_schema";
  const blamesStream = features.includes("stream") && /\bstream(ing)?\b/i.test(complaint);
  if (format && aboutFormat.test(complaint) && !(blamesStream && saysUnsupported.test(complaint))) return format.type;
  if (!saysUnsupported.test(complaint)) return undefined;
  // A limit that is too high is the caller's to lower: under the other name a server might ignore it.
  const blamesLimit = /\bvalue\b/i.test(complaint) || complaint.includes(` ${sent.max_tokens} `);
  const added = features.filter((feature) => !(blamesLimit && feature.startsWith("max_")));
  const candidates = [...added, ...parameters.filter((parameter) => sent[parameter] !== undefined)];
  for (const word of complaint.replace(/reasoning[. ]effort|thinking/gi, "reasoning_effort").split(/\W+/)) {
    const feature = candidates.find((candidate) => candidate === word.toLowerCase().replace(/^streaming$/, "stream"));
    if (feature && !unsupported.has(feature)) return feature;
  }
  return undefined;
}
