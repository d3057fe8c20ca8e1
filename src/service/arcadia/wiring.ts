import type { ArcadiaKind, ArcadiaNode } from "../../../schemas/arcadia-objects.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Conversion } from "./conversion.js";
import { type ChainKind, isChainKind, kindOf, type Manifest, titleOf } from "./manifest.js";

export type RetrieverKind = "KnowledgeBaseRetriever" | "MultiQueryRetriever" | "RerankRetriever";

/** A chain object, and what leads into it. */
export interface Wiring {
  chain: Manifest<ChainKind>;
  prompt?: Manifest<"Prompt">;
  retrievers: Manifest<RetrieverKind>[];
  knowledge: string[];
  /** Whether it answers from the files of each conversation. */
  readsFiles?: boolean;
}

/** What Arcadia calls the knowledge base that each conversation has to itself. */
export const conversationBase = "conversation-knowledgebase-placeholder";

/** The objects of one namespace, by their titles. */
export type Objects = ReadonlyMap<string, Manifest>;

/** Follows an Application's nodes back from the chain that gives its output. */
export function wiringOf(
  application: Manifest<"Application">,
  nodes: ArcadiaNode[],
  { namespace, objects }: { namespace: string; objects: Objects },
  conversion: Conversion,
): Wiring {
  const placeOf = (node: ArcadiaNode) => ["nodes", nodes.indexOf(node)];
  const warn = (node: ArcadiaNode, complaint: string, code?: string) =>
    conversion.warn(application, placeOf(node), `refers to ${titleOf(node.ref)}, ${complaint}`, code);

  /** An object that is nowhere stands as an empty one, and so has Arcadia's defaults. */
  function objectOf<Kind extends ArcadiaKind>(node: ArcadiaNode, kind: Kind): Manifest<Kind> {
    const found = objects.get(titleOf(node.ref));
    if (found) return { ...found, kind };
    const absence = "which has not been imported.";
    if (kind === "APIChain")
      conversion.refuse(application, placeOf(node), `refers to ${titleOf(node.ref)}, ${absence} Send it too.`);
    warn(node, `${absence} Its defaults stand in until it is.`, "missing_object");
    return { kind, name: node.ref.name, spec: {} };
  }

  checkNames(application, nodes, conversion);
  const ends = nodes.filter(({ ref }) => /^output$/i.test(ref.kind)).map(({ name }) => name);
  const chains = nodes.filter(({ ref }) => isChainKind(kindOf(ref.kind)));
  const last = chains.find(({ nextNodeName }) => nextNodeName.some((name) => ends.includes(name))) ?? chains.at(-1);
  const chainKind = last && kindOf(last.ref.kind);
  if (!last || !isChainKind(chainKind)) {
    const kinds = [...new Set(nodes.map(({ ref }) => ref.kind))].join(", ") || "none";
    const complaint = `has no LLMChain, RetrievalQAChain or APIChain, so nothing would answer. Its kinds: ${kinds}.`;
    return conversion.refuse(application, ["nodes"], complaint);
  }

  const wiring: Wiring = { chain: objectOf(last, chainKind), retrievers: [], knowledge: [] };
  const upstream = leadingTo(last, nodes);
  for (const node of nodes) {
    const { ref } = node;
    const kind = kindOf(ref.kind);
    const searches = chainKind === "RetrievalQAChain";
    conversion.dropLabels(node);
    if (ref.namespace && ref.namespace !== namespace)
      warn(
        node,
        `of the namespace "${ref.namespace}". A chain uses only its own, so it is looked for in "${namespace}".`,
      );
    if (node === last || /^(input|output)$/i.test(ref.kind)) continue;
    if (!upstream.has(node)) warn(node, "which does not lead to the chain, and is left out.");
    else if (/^llm$/i.test(ref.kind))
      warn(node, "which is not carried over: the service's settings say where models are.");
    else if (kind === "Prompt" && !wiring.prompt) wiring.prompt = objectOf(node, kind);
    else if (/^documentloader$/i.test(ref.kind) || (kind === "KnowledgeBase" && ref.name === conversationBase)) {
      warn(node, "whose work the conversation's own files do: each is sent whole, while it is in the window.");
      wiring.readsFiles = true;
    } else if (kind === "KnowledgeBase" && searches) wiring.knowledge.push(ref.name);
    else if (kind === "KnowledgeBaseRetriever" && searches) wiring.retrievers.push(objectOf(node, kind));
    else if ((kind === "MultiQueryRetriever" || kind === "RerankRetriever") && searches) {
      const lost = kind === "RerankRetriever" ? "passages are not reranked" : "the question is searched for only once";
      warn(node, `which has no counterpart: ${lost}. Only its numDocuments applies.`);
      wiring.retrievers.push(objectOf(node, kind));
    } else warn(node, "which has no counterpart in this chain, and is left out.");
  }
  return wiring;
}

function checkNames(application: Manifest, nodes: ArcadiaNode[], conversion: Conversion): void {
  const names = nodes.map(({ name }) => name);
  for (const [index, { name, nextNodeName }] of nodes.entries()) {
    if (names.indexOf(name) < index)
      conversion.refuse(application, ["nodes", index, "name"], "is an earlier node's too.");
    const unknown = nextNodeName.find((next) => !names.includes(next))?.slice(0, 256);
    if (unknown === undefined) continue;
    const complaint = `names "${unknown}", which is no node.${didYouMean(unknown, names)}`;
    conversion.refuse(application, ["nodes", index, "nextNodeName"], complaint);
  }
}

function leadingTo(last: ArcadiaNode, nodes: ArcadiaNode[]): Set<ArcadiaNode> {
  const reached = new Set([last]);
  // A set's iterator also visits what is added meanwhile.
  for (const { name } of reached) for (const node of nodes) if (node.nextNodeName.includes(name)) reached.add(node);
  return reached;
}
