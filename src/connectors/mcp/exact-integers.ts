import type { jsonSchemaValidator } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import type { IntegerMarks } from "../../../schemas/json-text.js";

// The SDK reads and writes with the native `JSON`, so a large integer is marked for as long as it is in the SDK's hands.

/** The SDK checks a result against its tool's schema, to which a marked integer must look like a number. */
export function validatorOfMarked(marks: IntegerMarks): jsonSchemaValidator {
  const validator = new AjvJsonSchemaValidator();
  // Only the marked strings change, into numbers.
  const rounded = <Value>(value: Value) => marks.unmark(structuredClone(value), Number) as Value;
  return {
    getValidator<Value>(schema: Parameters<jsonSchemaValidator["getValidator"]>[0]) {
      const validate = validator.getValidator<Value>(rounded(schema));
      return (value: unknown) => validate(rounded(value));
    },
  };
}
