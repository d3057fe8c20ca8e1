import type { RunFile } from "../../../../schemas/file.js";
import { isObject, type Values } from "../../../../schemas/json.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import { suspendable } from "../../../base/bounded/suspension.js";
import { ChainyardError } from "../../../base/errors.js";
import { isSafeMethod } from "../../../connectors/http/request.js";
import type { CompiledKind } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../../compiler/output-shape.js";
import { callModelForAnswer } from "../../engine/call-model.js";
import type { Context } from "../../engine/context.js";
import { type Attempt, callsForAnObject, callUntilUsable, quoteAnswer, refuse } from "../../engine/repair.js";
import { checkAttachments } from "../../prompts/attachments.js";
import { paragraphs } from "../../prompts/form.js";
import { callHttp } from "../calls/call-http.js";
import { checkCallRules } from "../calls/call-rules.js";
import { type HttpReply, isRejection } from "../calls/http-reply.js";
import { compileAreas } from "./areas.js";
import { allowsRedirect, type Bounds, placeRequest } from "./bounds.js";
import { type ApiRequest, type BuiltRequest, buildRequest } from "./build-request.js";
import { describeApi } from "./describe-api.js";
import { compileFixed, type Fixed } from "./fixed.js";
import type { OpenApi } from "./openapi.js";
import { checkOpenApi, reportingFaults } from "./openapi.js";
import { answerPrompt, quoteResponse, requestPrompt } from "./prompts.js";
import { requestSchemaOf } from "./request-schema.js";

const quotedRejection = 2000;
const aRequest = {
  type: "object",
  properties: { method: aString, url: aString, headers: { type: "object" }, body: {} },
  required: ["method", "url"],
};

interface Consulted {
  api_request: ApiRequest;
  reply: HttpReply;
}

/** The model writes a request, the service checks and sends it, and the model answers from the response. */
export function api(spec: ApiSpec, compiler: CompileContext): CompiledKind {
  if (spec.api_docs === undefined && spec.openapi === undefined) {
    compiler.error([], "invalid_field", 'needs "api_docs" or "openapi", to tell the model about the API.');
  }
  const model = compiler.model(spec);
  if (spec.operations && spec.openapi === undefined) {
    compiler.error("operations", "invalid_field", 'picks from an OpenAPI document. Give one in "openapi".');
  }
  const allowed = spec.methods ?? (spec.operations ? undefined : ["GET"]);
  const openApi = spec.openapi === undefined ? undefined : checkOpenApi({ ...spec, methods: allowed }, compiler);
  const methods = allowed ?? [...new Set(openApi?.operations.map(({ method }) => method))];
  const docs = paragraphs(spec.api_docs, openApi && reportingFaults(compiler, () => describeApi(openApi, spec)));
  const areasOf = compileAreas(spec, openApi, compiler);
  const fixedOf = compileFixed(spec, openApi, compiler);
  const asking = requestPrompt(spec, methods, docs, compiler);
  const answering = answerPrompt(spec, docs, compiler);
  const attachments = checkAttachments(spec, [spec.model], compiler);
  const rules = { ...checkCallRules(spec, compiler), maxChars: spec.max_response_chars };

  /** A request that cannot be used, or that the API rejects, is sent back once with the reason. */
  async function consult(inputs: Values, context: Context, files: RunFile[]) {
    const fixed = fixedOf(inputs, context);
    const bounds = { areas: areasOf(inputs, context), methods, routes: openApi?.routes, fixedPath: fixed.path };
    const allows = (url: URL) => allowsRedirect(url, bounds);
    const messages = asking.messages(inputs, context, bounds.areas, files);
    return callUntilUsable<Consulted>(context, { ...model, messages, schema: asking.schema }, async (written) => {
      const read = readRequest(written, openApi, bounds, fixed, spec.credential);
      if (read instanceof ChainyardError) return refuse(read.message, gaveUp(read, written));
      const reply = await callHttp(context, read.request, { ...rules, pinned: read.pinned, allows });
      const value = { api_request: read.shown, reply };
      if (!isRejection(reply)) return { value };
      const reason = `the API rejected it with status ${reply.status}.\n${quoteResponse(reply.body.slice(0, quotedRejection))}`;
      return { reason, otherwise: () => value };
    });
  }

  return {
    outputShape: shapeOf({ output: aString, api_request: aRequest, api_status: { type: "integer" } }),
    maxModelCalls: callsForAnObject + 1,
    unsafe: !spec.idempotent && !methods.every(isSafeMethod),
    async run(inputs, context) {
      const files = attachments(inputs, context);
      const { api_request, reply } = await consult(inputs, context, files);
      const messages = await suspendable(() => answering(inputs, context, api_request, reply, files), context.signal);
      const { text } = await callModelForAnswer(context, { ...model, messages });
      return resultOf({ output: text, api_request, api_status: reply.status }, "output");
    },
  };
}

/** The request to send for what the model wrote, or why there is none. */
function readRequest(
  { object: answer, fit }: Attempt,
  openApi: OpenApi | undefined,
  bounds: Bounds,
  fixed: Fixed,
  credential: string | undefined,
): BuiltRequest | ChainyardError {
  const malformed = (reason: string) => new ChainyardError("invalid_model_output", reason);
  if (typeof answer === "string") return malformed(answer);
  const [verb, query, headers] = [answer.method ?? "GET", answer.query ?? {}, answer.headers ?? {}];
  if (typeof verb !== "string" || typeof answer.url !== "string")
    return malformed('"method" and "url" must be strings.');
  if (!isObject(query) || !isObject(headers)) return malformed('"query" and "headers" must be objects.');
  try {
    const method = verb.trim().toUpperCase();
    const body = isSafeMethod(method) ? undefined : (answer.body ?? undefined);
    const { url, operation } = placeRequest(method, answer.url, bounds);
    const fitted = operation && openApi ? fit({ query, body }, requestSchemaOf(operation, openApi)) : { query, body };
    const draft = { method, url, headers, query: isObject(fitted.query) ? fitted.query : query, body: fitted.body };
    return buildRequest(draft, operation, fixed, credential);
  } catch (error) {
    if (error instanceof ChainyardError) return error;
    throw error;
  }
}

function gaveUp({ code, message }: ChainyardError, { text }: Attempt): ChainyardError {
  return new ChainyardError(
    code,
    `The model's second request cannot be sent: ${message} It wrote ${quoteAnswer(text)}.`,
  );
}
