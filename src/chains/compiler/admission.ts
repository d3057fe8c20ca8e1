import { pointerTo, type Values } from "../../../schemas/json.js";
import { ChainyardError, type Fault } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import { mismatchFinder } from "./declared.js";
import { inputNames, type RequiredInputs } from "./required-inputs.js";

/** Refuses a run that lacks an input or a var which every path needs, or whose inputs do not fit, before it costs anything. */
export function admissionOf(requirements: RequiredInputs): (inputs: Values, vars: Values) => void {
  const names = inputNames(requirements);
  const requiredInputs = inputNames(requirements, "always");
  const requiredVars = [...requirements]
    .filter(([name, requirement]) => name.startsWith("vars.") && requirement.presence === "always")
    .map(([name]) => name.slice("vars.".length));
  const schemas = new Map(names.map((name) => [name, requirements.get(name)?.schema ?? {}]));
  const findMismatches = mismatchFinder(schemas, "invalid_input");

  return (given, vars) => {
    const faults = [
      ...absent(requiredInputs, given, "inputs", "input"),
      ...absent(requiredVars, vars, "vars", "var"),
      ...findMismatches(given).map((fault) => ({
        ...fault,
        path: `/inputs${fault.path}`,
        message: `The input ${fault.message}`,
      })),
    ];
    const [first] = faults;
    if (!first) return;
    const message = faults
      .slice(0, 5)
      .map((fault) => fault.message)
      .join(" ");
    throw new ChainyardError(first.code === "missing_input" ? "missing_input" : "invalid_input", message, {
      errors: faults,
    });
  };
}

function absent(required: string[], given: Values, field: string, noun: string): Fault[] {
  return required
    .filter((name) => !Object.hasOwn(given, name))
    .slice(0, 100)
    .map((name) => {
      const misspelt = Object.keys(given)
        .slice(0, 50)
        .find((other) => !required.includes(other) && didYouMean(other, [name]));
      const hint = misspelt === undefined ? "" : ` Was "${misspelt}" meant to be it?`;
      return {
        path: pointerTo("", field, name),
        code: "missing_input",
        message: `The ${noun} "${name}" is required.${hint}`,
      };
    });
}
