import type { Values } from "../../schemas/json.js";
import type { TransformSpec } from "../../schemas/kinds/flow.js";
import type { Body } from "../checker/chain.js";
import { offerOf, resultOf, withMain } from "../checker/gives.js";
import type { Site } from "../checker/site.js";

/** Data, with no model. */
export function transform(spec: TransformSpec, site: Site): Body {
  const fields = Object.entries(spec.output).map(([name, value]) => ({ name, ...site.data(value, ["output", name]) }));
  const gives = withMain(offerOf(fields.map(({ name, schema }) => [name, schema])));
  return {
    gives,
    async run(inputs, context) {
      const outputs: Values = {};
      for (const { name, render } of fields) outputs[name] = render(inputs, context);
      return resultOf(outputs, gives.mainName);
    },
  };
}
