import { parseExactly } from "../api/json.js";
import { ServiceError } from "../api/service-error.js";
import { checkbox, labelled } from "../forms/controls.js";
import { element } from "../view/dom.js";
import { readable } from "../view/values.js";

/** What a run should have given: its main output as text, or as JSON any value, such as an object of outputs. */
export function createExpectedField(value: unknown) {
  const text = element("textarea", { rows: 2 }, value !== undefined && readable(value));
  const asJson = checkbox("Read it as JSON", value !== undefined && typeof value !== "string");
  return {
    view: [labelled("Expected", text, "The answer that it should have given."), asJson.view],
    read(): unknown {
      if (text.value.trim() === "") return undefined;
      try {
        return asJson.input.checked ? parseExactly(text.value) : text.value;
      } catch {
        throw new ServiceError({ code: "invalid_input", detail: 'Nothing was sent, since "Expected" is not JSON.' });
      }
    },
  };
}
