import { areDisjoint, describeSchema } from "../json-schema/combine.js";
import { didYouMean } from "../text/suggest.js";
import type { Body } from "./chain.js";
import { guardOf, hasDefault, project } from "./declared.js";
import { type Give, type Gives, resultOf, withMain } from "./gives.js";
import type { Schemas, Site } from "./site.js";

/** The way out of a chain that declares `outputs`: it gives those and no others, validated. */
export function withDeclaredOutputs(body: Body, declared: Schemas, site: Site): Body {
  if (body.gives.never) return body;
  const outputs = new Map<string, Give>();
  for (const [name, schema] of declared) {
    const give = body.gives.outputs.get(name);
    outputs.set(name, { schema, always: hasDefault(schema) || (give?.always ?? true) });
    if (give && areDisjoint(give.schema, schema)) {
      const complaint = `is declared as ${describeSchema(schema)}, but is ${describeSchema(give.schema)}.`;
      site.warn(["outputs", name], "invalid_output", complaint);
    } else if (!give && !hasDefault(schema) && !body.gives.unknown) {
      const names = [...body.gives.outputs.keys()];
      const hint = didYouMean(name, names) || ` It gives ${names.slice(0, 20).join(", ") || "nothing"}.`;
      site.error(["outputs", name], "invalid_output", `is declared, but the chain never gives it.${hint}`);
    }
  }

  const kept = (name: string | undefined) => (name !== undefined && declared.has(name) ? name : undefined);
  const gives: Gives = body.passesMain
    ? { outputs, main: body.gives.main, mainName: kept(body.gives.mainName) }
    : withMain({ outputs });
  const keepsMain = body.passesMain || (gives.mainName !== undefined && gives.mainName === body.gives.mainName);
  const guard = guardOf(declared, "output");
  return {
    ...body,
    gives,
    async run(inputs, context) {
      const result = await body.run(inputs, keepsMain ? context : { ...context, speaks: false });
      const given = project(result.outputs, declared);
      guard(given);
      if (body.passesMain) return { outputs: given, main: result.main, mainName: kept(result.mainName) };
      return resultOf(given, gives.mainName);
    },
  };
}
