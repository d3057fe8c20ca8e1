import { asText, type JsonSchema, type Values } from "../../../schemas/json.js";
import type { RetrievalQaSpec, RetrieveSpec } from "../../../schemas/kinds/retrieval.js";
import { filterSchema, type Reference } from "../../../schemas/knowledge.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import type { Context } from "../engine/context.js";
import { effect } from "../engine/effect.js";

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
export function retrieve(spec: RetrieveSpec, compiler: CompileContext): CompiledKind {
  const search = compileSearch(spec, compiler);
  return {
    outputShape: shapeOf({ output: aString, references: referencesSchema }),
    async run(inputs, context) {
      const references = await search(asText(inputs.input), inputs, context);
      return resultOf({ output: references.map(({ content }) => content).join("\n\n"), references }, "output");
    },
  };
}

/** The bases are not checked here: one may be created after the chain is stored. */
export function compileSearch(
  { knowledge, top_k, score_threshold, filter }: RetrieveSpec | RetrievalQaSpec,
  compiler: CompileContext,
): (query: string, inputs: Values, context: Context) => Promise<Reference[]> {
  compiler.take("input", []);
  const { namespace } = compiler.environment;
  const template = filter && compiler.data(filter, "filter");
  return (query, inputs, context) => {
    const rendered = template && checkFilter(template.render(inputs, context));
    const request = { knowledge, query, top_k, score_threshold, filter: rendered };
    return effect(context, {
      type: "search",
      request,
      perform: ({ signal }) =>
        context.execution.resources.knowledge.search(namespace, request, signal, context.execution.caller),
    });
  };
}

function checkFilter(rendered: unknown): Values {
  const { data, error } = filterSchema.safeParse(rendered);
  if (error) throw new ChainyardError("invalid_input", `The filter, once filled in, ${error.issues[0]?.message}.`);
  return data;
}
