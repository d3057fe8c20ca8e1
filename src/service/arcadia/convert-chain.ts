import type { SpecOf } from "../../../schemas/arcadia-objects.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Fault } from "../../base/errors.js";
import { paragraphs } from "../../chains/prompts/form.js";
import { Conversion } from "./conversion.js";
import { convertPrompt } from "./convert-prompt.js";
import type { ChainKind, Manifest } from "./manifest.js";
import { type Objects, type Wiring, wiringOf } from "./wiring.js";

/** The widest window that `memory` takes, for a chain whose token limit decides instead. */
const widestWindow = 1000;

/** What becomes a chain: an Application, or a chain object that none uses. */
export type Source = Manifest<"Application"> | Manifest<ChainKind>;

export interface Surroundings {
  namespace: string;
  objects: Objects;
  /** The names of the models, or nothing while any name is allowed. */
  models: readonly string[] | undefined;
}

export interface ConvertedChain {
  spec: Values;
  /** The knowledge bases that it searches. */
  knowledge: string[];
  warnings: Fault[];
}

export function convertChain(source: Source, surroundings: Surroundings): ConvertedChain {
  const conversion = new Conversion();
  let application: SpecOf<"Application"> | undefined;
  let wiring: Wiring;
  if (source.kind === "Application") {
    application = conversion.read(source, { keepsLabels: true });
    wiring = wiringOf(source, application.nodes, surroundings, conversion);
  } else wiring = { chain: source, retrievers: [], knowledge: [] };

  const { chain } = wiring;
  const settings = conversion.read(chain, { keepsLabels: !application });
  const readsOnlyFiles = wiring.readsFiles && wiring.knowledge.length === 0;
  const searches = chain.kind === "RetrievalQAChain" && !readsOnlyFiles;
  const { system, prompt } = wiring.prompt ? convertPrompt(wiring.prompt, searches, conversion) : {};
  const { displayName, description } = application ?? settings;
  const common = {
    description: [...new Set([displayName, description])].filter(Boolean).join(": ") || undefined,
    ...modelFieldsOf(chain, settings, surroundings.models, conversion),
    memory: memoryOf(settings),
  };
  if (application?.docNullReturn && !searches)
    conversion.warn(source, ["docNullReturn"], "is left out, since this chain searches no documents.");

  let spec: Values = { type: "llm", system, prompt, ...common };
  let knowledge: string[] = [];
  if ("apiDoc" in settings) {
    // Arcadia asks the API chain the whole prompt, filled in, as its question.
    const input = paragraphs(system, prompt ?? (system && "{{input}}"));
    spec = { type: "api", api_docs: settings.apiDoc, with: input ? { input } : undefined, ...common };
  } else if (searches) {
    const search = searchFieldsOf(source, wiring, application?.docNullReturn, conversion);
    knowledge = search.knowledge;
    spec = { type: "retrieval_qa", ...search, system, prompt, ...common };
  }
  // A spec is JSON, which has no undefined.
  return { spec: fromJson(toJson(spec)), knowledge, warnings: conversion.warnings };
}

/** Go writes zero, or an empty text, for what is not set. */
function modelFieldsOf(
  chain: Manifest,
  { model, temperature, maxTokens, topP, seed, stopWords }: SpecOf<"LLMChain">,
  models: Surroundings["models"],
  conversion: Conversion,
): Values {
  const isUsable = model && (models?.includes(model) ?? true);
  if (model && !isUsable) {
    const complaint = `is "${model}", which is not under \`models\` in the settings, so the default model answers. List it there, and import again.`;
    conversion.warn(chain, ["model"], complaint, "unknown_model");
  } else if (model && !models) {
    const complaint = `is "${model}", which the default provider must serve, unless \`models\` in the settings gives that name to another.`;
    conversion.warn(chain, ["model"], complaint, "unknown_model");
  }
  return {
    model: isUsable ? model : undefined,
    temperature,
    max_tokens: maxTokens || undefined,
    top_p: topP || undefined,
    seed: seed || undefined,
    stop: stopWords.length > 0 ? stopWords : undefined,
  };
}

function memoryOf({ memory: { maxTokenLimit, conversionWindowSize } }: SpecOf<"LLMChain">): Values {
  return maxTokenLimit ? { window: widestWindow, max_tokens: maxTokenLimit } : { window: conversionWindowSize };
}

/** All the bases are searched at once. Each retriever caps what it passes on, so the least count is what the model sees. */
function searchFieldsOf(source: Source, wiring: Wiring, docNullReturn: string | undefined, conversion: Conversion) {
  const knowledge = [...new Set(wiring.knowledge)];
  if (knowledge.length === 0) {
    conversion.warn(
      source,
      [],
      `is wired to no KnowledgeBase, so it searches one called "${source.name}".`,
      "missing_object",
    );
    knowledge.push(source.name);
  }
  const wired = [...wiring.retrievers];
  if (!wired.some(({ kind }) => kind === "KnowledgeBaseRetriever"))
    wired.push({ kind: "KnowledgeBaseRetriever", name: source.name, spec: {} });
  const retrievers = wired.map((object) => ({ kind: object.kind, scoreThreshold: 1, ...conversion.read(object) }));
  const ofBases = retrievers.filter(({ kind }) => kind === "KnowledgeBaseRetriever");
  if (new Set(ofBases.map(({ numDocuments, scoreThreshold }) => `${numDocuments} ${scoreThreshold}`)).size > 1)
    conversion.warn(
      source,
      [],
      "has retrievers that differ. One search has the least numDocuments and scoreThreshold.",
    );
  return {
    knowledge,
    top_k: Math.min(...retrievers.map(({ numDocuments }) => numDocuments)),
    score_threshold: Math.min(...ofBases.map(({ scoreThreshold }) => scoreThreshold)),
    no_documents_reply: docNullReturn || retrievers.find((retriever) => retriever.docNullReturn)?.docNullReturn,
  };
}
