import type { FastifySchemaCompiler } from "fastify";
import type { core, ZodType } from "zod";
import { ChainyardError } from "../../src/base/errors.js";
import { faultsOf, summaryOf } from "../../src/base/text/zod-faults.js";

const partNames: Record<string, string> = { body: "body", querystring: "query", params: "path", headers: "headers" };

/** Listing every fault of a body that is a million faults would take seconds, so a large one gets only its first. */
const mostCheckedWhole = 10_000;
// zod sets `async` on a copy of this, which on Node 20 is many times slower where the field is new.
const untilFirstFault: core.ParseContextInternal<core.$ZodIssue> = { abortEarly: true, async: false };

export const compileValidator: FastifySchemaCompiler<ZodType> = ({ schema, httpPart = "body" }) => {
  return (given: unknown) => {
    // Fastify gives null for no body, which stands for an object with no fields where the schema needs one.
    const absent = given === null;
    const value = absent ? (schema.safeParse(undefined).success ? undefined : {}) : given;
    const first = schema.safeParse(value, untilFirstFault);
    if (first.success) return { value: first.data };
    const whole = countValues(value, mostCheckedWhole) < mostCheckedWhole ? schema.safeParse(value).error : undefined;
    const errors = faultsOf(schema, value, whole ?? first.error, "");
    const lead = absent ? "The request has no body." : `In the request's ${partNames[httpPart]}:`;
    return { error: new ChainyardError("invalid_request", `${lead} ${summaryOf(errors)}`, { errors }) };
  };
};

/** Stops counting at `most`. */
function countValues(value: unknown, most: number): number {
  let count = 1;
  for (const child of typeof value === "object" && value !== null ? Object.values(value) : []) {
    if (count >= most) break;
    count += countValues(child, most - count);
  }
  return count;
}
