import { isObject, type Values } from "../../../../schemas/json.js";
import { ChainyardError } from "../../../base/errors.js";
import type { CompileContext, Field } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";

/** A field that holds an object with templates, or one template that gives an object. Left out, it is empty. */
export function renderFields(
  value: unknown,
  field: Field,
  compiler: CompileContext,
): (inputs: Values, context: Context) => Values {
  if (value === undefined) return () => ({});
  const { render } = compiler.data(value, field);
  return (inputs, context) => {
    const rendered = render(inputs, context);
    if (isObject(rendered)) return rendered;
    throw new ChainyardError("invalid_input", `${compiler.at(field)} must give an object of names and values.`);
  };
}
