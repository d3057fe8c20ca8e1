import type { StoredChain } from "../../schemas/chain.js";
import type { Values } from "../../schemas/json.js";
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

const tokensOption = {
  type: "object",
  description: "The user's own tokens, for credentials with bearer: caller. They are not kept through a reload.",
  examples: ['{"shop": "…"}'],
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
  const secrets = createFields({ tokens: tokensOption }, [], "");
  const varsView = vars.views.length > 0 ? [element("fieldset", {}, element("legend", {}, "Vars"), vars.views)] : [];

  return {
    views: [
      ...inputs.views.filter((view) => !tucked.includes(view)),
      ...varsView,
      folded("More options", tucked, more.views, secrets.views),
    ],
    read: () => requestOf(inputs.read(), vars.read(), { ...more.read(), ...secrets.read() }),
    readValid: () => requestOf(inputs.readValid(), vars.readValid(), { ...more.readValid(), ...secrets.readValid() }),
    suggest(request) {
      const given = valuesOf(request.vars);
      const unlisted = Object.entries(given).filter(([name]) => !named.some(([listed]) => listed === name));
      inputs.suggest(valuesOf(request.inputs));
      vars.suggest(given);
      if (unlisted.length > 0) more.suggest({ vars: Object.fromEntries(unlisted) });
      if (request.user !== undefined) more.suggest({ user: request.user });
    },
    keepAs(form) {
      for (const fields of [inputs, vars, more]) fields.keepAs(form);
    },
    blame: inputs.blame,
  };
}

function requestOf(inputs: Values, vars: Values, rest: Values): Values {
  return { ...rest, inputs, vars: Object.keys(vars).length > 0 ? { ...valuesOf(rest.vars), ...vars } : rest.vars };
}
