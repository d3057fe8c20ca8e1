import type { HttpSpec } from "../../../schemas/kinds/tools.js";
import { parseJson } from "../../base/text/parse-json.js";
import { isRedirect } from "../../connectors/http/redirects.js";
import { isSafeMethod } from "../../connectors/http/request.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { anything, resultOf, shapeOf } from "../compiler/output-shape.js";
import { checkCredential } from "./calls/configured.js";
import {
  callHttp,
  checkHeaderNames,
  encodeRequest,
  type HttpReply,
  statusFailure,
  tooLong,
} from "./calls/http-call.js";
import { renderFields } from "./calls/render-fields.js";
import { compileUrl } from "./calls/url-template.js";

/** One HTTP request, which it never retries by itself. */
export function http(spec: HttpSpec, compiler: CompileContext): CompiledKind {
  const { method, idempotent, accept_status } = spec;
  const reads = isSafeMethod(method);
  const credential = checkCredential(spec.credential, compiler);
  const url = compileUrl(spec.url, "url", compiler, { credential, mayBeEmpty: reads });
  const query = renderFields(spec.query, "query", compiler);
  const headers = renderFields(spec.headers, "headers", compiler);
  const body = spec.body === undefined ? undefined : compiler.data(spec.body, "body");
  const followRedirects = !accept_status.some(isRedirect);
  checkHeaderNames(spec.headers, "headers", compiler);
  if (body && reads)
    compiler.warn("body", "invalid_field", `is never sent with ${method}. Set "method", or use "query".`);

  return {
    outputShape: shapeOf({ output: anything, status: { type: "integer" } }),
    unsafe: !reads && !idempotent,
    async run(inputs, context) {
      const draft = {
        method,
        url: url(inputs, context),
        query: query(inputs, context),
        headers: headers(inputs, context),
        body: body?.render(inputs, context),
      };
      const reply = await callHttp(context, encodeRequest(draft, spec.credential), { idempotent, followRedirects });
      const { status } = reply;
      if (status >= 400 && !accept_status.includes(status))
        throw statusFailure(method, draft.url, reply, reads || idempotent);
      if (reply.cut) throw tooLong(draft.url, context);
      return resultOf({ output: parseBody(reply, context.execution.resources.limits.json_depth), status }, "output");
    },
  };
}

/** JSON where the response says so or says nothing, and is. Anything else stays text. */
function parseBody({ body, content_type }: HttpReply, maxDepth: number): unknown {
  const isJson = content_type === undefined ? /^\s*[[{]/.test(body) : /^[^;]*[/+]json\s*(;|$)/i.test(content_type);
  try {
    return isJson ? parseJson(body, maxDepth) : body;
  } catch {
    return body;
  }
}
