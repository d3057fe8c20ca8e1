import type { Case } from "../../../schemas/dataset.js";
import { asText, type Values } from "../../../schemas/json.js";
import { defaultNearest, type NearestExamples } from "../../../schemas/kinds/examples.js";
import type { CompileContext, Schemas } from "../compiler/compile-context.js";
import type { Context } from "../engine/context.js";
import { effect } from "../engine/effect.js";
import type { ExampleSearch, FoundExample } from "../engine/resources.js";

/** No more of a query counts, so no more is recorded. */
const longestQuery = 2000;

/** The values that a step is compared by, or all of them where it has none of those. */
export function comparedText(values: Values, inputs: Schemas): string {
  const names = [...inputs.keys()].filter((name) => Object.hasOwn(values, name));
  const compared = names.length > 0 ? names.map((name) => values[name]) : Object.values(values);
  return compared
    .map(asText)
    .join("\n")
    .slice(0, longestQuery)
    .replace(/[\ud800-\udbff]$/, "");
}

export type FindExamples = (query: string, context: Context) => Promise<FoundExample[]>;

/** The search for a step's nearest examples, which is recorded in the run's trace. */
export function compileNearest(
  source: NearestExamples | Case[],
  types: Pick<ExampleSearch, "inputs" | "outputs" | "main">,
  compiler: CompileContext,
): FindExamples {
  const { dataset, nearest = defaultNearest, except }: Partial<NearestExamples> = Array.isArray(source) ? {} : source;
  // Storing a spec gives each data set that exists its version, and takes it from one that does not.
  if (dataset && !dataset.includes("@")) {
    const complaint = `names "${dataset}", and this namespace has no such data set or version. Store it first.`;
    compiler.error(["examples", "dataset"], "unknown_dataset", complaint);
  }
  const fixed = {
    ...types,
    among: Array.isArray(source) ? source : source.dataset,
    except: new Set(except),
    count: nearest,
  };

  return (query, context) => {
    const { resources, facts, caller } = context.execution;
    const search = { ...fixed, query, evaluated: facts.evaluatedCase?.inputs };
    return effect(context, {
      type: "examples",
      request: { dataset, query, top_k: nearest },
      fresh: true,
      perform: ({ signal }) => resources.examples.search(facts.namespace, search, signal, caller),
    });
  };
}
