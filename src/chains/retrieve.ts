import { asText, type JsonSchema, type Values } from "../../schemas/json.js";
import type { RetrievalQaSpec, RetrieveSpec } from "../../schemas/kinds/retrieval.js";
import { filterSchema, type Reference } from "../../schemas/knowledge.js";
import type { Body } from "../checker/chain.js";
import { aString, gives, resultOf } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import type { Context } from "../engine/context.js";
import { effect } from "../engine/effect.js";
import { ChainyardError } from "../errors.js";

export const referencesSchema: JsonSchema = {
  type: "array",
  items: {
    type: "object",
    properties: {
      knowledge: aString,
      document: aString,
      content: aString,
      score: { type: "number" },
      page: { type: "integer" },
      metadata: { type: "object" },
    },
    required: ["knowledge", "document", "content", "score"],
  },
};

/** The passages that best match `input`, and their text. */
export function retrieve(spec: RetrieveSpec, site: Site): Body {
  const search = compileSearch(spec, site);
  return {
    gives: gives({ output: aString, references: referencesSchema }),
    async run(inputs, context) {
      const references = await search(asText(inputs.input), inputs, context);
      return resultOf({ output: references.map(({ content }) => content).join("\n\n"), references }, "output");
    },
  };
}

/** The bases are not checked here: one may be created after the chain is stored. */
export function compileSearch(
  { knowledge, top_k, score_threshold, filter }: RetrieveSpec | RetrievalQaSpec,
  site: Site,
): (query: string, inputs: Values, context: Context) => Promise<Reference[]> {
  site.take("input", []);
  const { namespace } = site.environment;
  const template = filter && site.data(filter, "filter");
  return (query, inputs, context) => {
    const rendered = template && checkFilter(template.render(inputs, context));
    const request = { knowledge, query, top_k, score_threshold, filter: rendered };
    return effect(context, {
      type: "search",
      request,
      perform: ({ signal }) => context.execution.resources.knowledge.search(namespace, request, signal),
    });
  };
}

function checkFilter(rendered: unknown): Values {
  const { data, error } = filterSchema.safeParse(rendered);
  if (error) throw new ChainyardError("invalid_input", `The filter, once filled in, ${error.issues[0]?.message}.`);
  return data;
}
