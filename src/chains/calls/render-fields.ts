import { isObject, type Values } from "../../../schemas/json.js";
import type { Field, Site } from "../../checker/site.js";
import type { Context } from "../../engine/context.js";
import { ChainyardError } from "../../errors.js";

/** A field that holds an object with templates, or one template that gives an object. Left out, it is empty. */
export function renderFields(value: unknown, field: Field, site: Site): (inputs: Values, context: Context) => Values {
  if (value === undefined) return () => ({});
  const { render } = site.data(value, field);
  return (inputs, context) => {
    const rendered = render(inputs, context);
    if (isObject(rendered)) return rendered;
    throw new ChainyardError("invalid_input", `${site.at(field)} must give an object of names and values.`);
  };
}
