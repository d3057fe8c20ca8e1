import { StringDecoder } from "node:string_decoder";
import type { jsonSchemaValidator } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import type { IntegerMarks } from "../../../schemas/json-text.js";

// The SDK reads and writes with the native `JSON`, so a large integer is marked for as long as it is in the SDK's hands.

/** Marks what a server sends, a whole line at a time. Past `longestLine` it stops holding back, for the reader to refuse. */
export function lineMarker(marks: IntegerMarks, longestLine: number) {
  const decoder = new StringDecoder();
  let open = "";
  // An event stream's other fields are not JSON, and nor is the URL that an HTTP+SSE server sends first.
  const mark = (lines: string) =>
    lines
      .split("\n")
      .map((line) => (/^((id|retry|event)?:|data: ?(\/|http))/.test(line) ? line : marks.markText(line)))
      .join("\n");
  return {
    write(chunk: Uint8Array): Buffer {
      const text = decoder.write(chunk);
      const end = open.length > longestLine ? text.length : text.lastIndexOf("\n") + 1;
      const whole = end === 0 ? "" : open + text.slice(0, end);
      open = end === 0 ? open + text : text.slice(end);
      return Buffer.from(mark(whole));
    },
    end: () => Buffer.from(mark(open + decoder.end())),
  };
}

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
