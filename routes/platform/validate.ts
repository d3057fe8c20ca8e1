import type { FastifySchemaCompiler } from "fastify";
import type { ZodType } from "zod";
import { ChainyardError } from "../../src/errors.js";
import { faultsOf, summaryOf } from "../../src/text/zod-faults.js";

const partNames: Record<string, string> = { body: "body", querystring: "query", params: "path", headers: "headers" };

export const compileValidator: FastifySchemaCompiler<ZodType> = ({ schema, httpPart = "body" }) => {
  return (given: unknown) => {
    // Fastify gives null for no body, which stands for an object with no fields where the schema needs one.
    const absent = given === null;
    const value = absent ? (schema.safeParse(undefined).success ? undefined : {}) : given;
    const result = schema.safeParse(value);
    if (result.success) return { value: result.data };
    const errors = faultsOf(schema, value, result.error, "");
    const lead = absent ? "The request has no body." : `In the request's ${partNames[httpPart]}:`;
    return { error: new ChainyardError("invalid_request", `${lead} ${summaryOf(errors)}`, { errors }) };
  };
};
