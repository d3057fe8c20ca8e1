import type { HttpSpec } from "../../../schemas/kinds/tools.js";
import { isRedirect } from "../../connectors/http/redirects.js";
import { isSafeMethod } from "../../connectors/http/request.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { anything, aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import { callHttp } from "./calls/call-http.js";
import { checkCallRules } from "./calls/call-rules.js";
import { checkCredential } from "./calls/configured.js";
import { checkHeaderNames, encodeRequest } from "./calls/encode-request.js";
import { outputOf } from "./calls/http-reply.js";
import { renderFields } from "./calls/render-fields.js";
import { compileUrl } from "./calls/url-template.js";

/** One HTTP request. */
export function http(spec: HttpSpec, compiler: CompileContext): CompiledKind {
  const { method, accept_status } = spec;
  const reads = isSafeMethod(method);
  const credential = checkCredential(spec.credential, compiler);
  const url = compileUrl(spec.url, "url", compiler, { credential, mayBeEmpty: reads });
  const query = renderFields(spec.query, "query", compiler);
  const headers = renderFields(spec.headers, "headers", compiler);
  const body = spec.body === undefined ? undefined : compiler.data(spec.body, "body");
  const responseHeaders = spec.response_headers?.map((name) => name.toLowerCase());
  const rules = {
    ...checkCallRules({ ...spec, idempotent: spec.read_only || spec.idempotent }, compiler),
    readOnly: spec.read_only,
    followRedirects: !accept_status.some(isRedirect),
    responseHeaders,
  };
  checkHeaderNames(spec.headers, "headers", compiler);
  if (body && reads)
    compiler.warn("body", "invalid_field", `is never sent with ${method}. Set "method", or use "query".`);
  const disputed = accept_status.find((status) => rules.retryStatus.includes(status));
  if (disputed) compiler.error("retry_status", "invalid_field", `has ${disputed}, which accept_status has too.`);

  const properties = Object.fromEntries(responseHeaders?.map((name) => [name, aString]) ?? []);
  return {
    outputShape: shapeOf({
      output: anything,
      status: { type: "integer" },
      ...(responseHeaders && { headers: { type: "object", properties } }),
    }),
    unsafe: !reads && !rules.idempotent,
    async run(inputs, context) {
      const draft = {
        method,
        url: url(inputs, context),
        query: query(inputs, context),
        headers: headers(inputs, context),
        body: body?.render(inputs, context),
      };
      const request = encodeRequest(draft, spec.credential);
      const reply = await callHttp(context, request, rules);
      const output = await outputOf(request, reply, rules, context, accept_status);
      return resultOf(
        { output, status: reply.status, ...(responseHeaders && { headers: reply.headers ?? {} }) },
        "output",
      );
    },
  };
}
