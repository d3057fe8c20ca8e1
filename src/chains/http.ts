import type { HttpSpec } from "../../schemas/kinds/tools.js";
import type { Body } from "../checker/chain.js";
import { anything, gives, resultOf } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { isRedirect } from "../outbound/redirects.js";
import { isSafeMethod } from "../outbound/request.js";
import { parseJson } from "../text/parse-json.js";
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
export function http(spec: HttpSpec, site: Site): Body {
  const { method, idempotent, accept_status } = spec;
  const reads = isSafeMethod(method);
  const credential = checkCredential(spec.credential, site);
  const url = compileUrl(spec.url, "url", site, { credential, mayBeEmpty: reads });
  const query = renderFields(spec.query, "query", site);
  const headers = renderFields(spec.headers, "headers", site);
  const body = spec.body === undefined ? undefined : site.data(spec.body, "body");
  const followRedirects = !accept_status.some(isRedirect);
  checkHeaderNames(spec.headers, "headers", site);
  if (body && reads) site.warn("body", "invalid_field", `is never sent with ${method}. Set "method", or use "query".`);

  return {
    gives: gives({ output: anything, status: { type: "integer" } }),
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
