import type { StoredChain } from "../../schemas/chain.js";
import { element } from "../view/dom.js";
import { folded } from "../view/panel.js";
import { listOf, valuesOf } from "../view/values.js";
import { createFields, type Fields } from "./fields.js";

const mostOptionalShown = 3;

const options = {
  vars: { type: "object", description: "Values that the caller vouches for, beyond any that are listed above." },
  user: { type: "string", description: "The end user." },
  budget: { type: "object", examples: ['{"max_model_calls": 4}'] },
};

/** The fields of a request to run this chain: its inputs but for `except`, its vars, and the options of a run. */
export function createRequestFields({ input_schema, spec }: StoredChain, except?: string): Fields {
  const schemas = Object.entries(valuesOf(input_schema.properties)).filter(([name]) => name !== except);
  const required = listOf(input_schema.required);
  const inputs = createFields(Object.fromEntries(schemas), required, "/inputs");
  const optional = inputs.views.filter((view) => !required.includes(view.dataset.name));
  const tucked = optional.length > mostOptionalShown ? optional : [];
  // No schema lists a chain's vars, so those that its own templates name are offered.
  const named = Array.from(JSON.stringify(spec).matchAll(/\bvars\.\??([A-Za-z_]\w*)/g), ([, name]) => [name, {}]);
  const vars = createFields(Object.fromEntries(named), [], "/vars");
  const more = createFields(options, [], "");
  const varsView = vars.views.length > 0 ? [element("fieldset", {}, element("legend", {}, "Vars"), vars.views)] : [];

  return {
    views: [
      ...inputs.views.filter((view) => !tucked.includes(view)),
      ...varsView,
      folded("More options", tucked, more.views),
    ],
    read() {
      const [given, known, rest] = [inputs.read(), vars.read(), more.read()];
      const isListed = Object.keys(known).length > 0;
      return { ...rest, inputs: given, vars: isListed ? { ...valuesOf(rest.vars), ...known } : rest.vars };
    },
    blame: inputs.blame,
  };
}
