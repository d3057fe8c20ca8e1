import { setTimeout as sleep } from "node:timers/promises";
import { digestOfValue } from "../../../base/digest.js";
import { ChainyardError, hasCode } from "../../../base/errors.js";
import type { SendOptions } from "../../../connectors/http/outbound.js";
import { isSafeMethod, type OutboundRequest } from "../../../connectors/http/request.js";
import { isSecretHeader, secretsOf } from "../../../connectors/http/secret-headers.js";
import type { Context } from "../../engine/context.js";
import { type EffectOptions, effect } from "../../engine/effect.js";
import type { CallRules } from "./call-rules.js";
import { type HttpReply, isPassing, isRejection, retryAfterOf, statusFailure, toReply } from "./http-reply.js";

interface CallOptions extends CallRules, Pick<SendOptions, "allows" | "followRedirects"> {
  /** It changes nothing, whatever its method. */
  readOnly?: boolean;
  /** The most characters of the body to keep, for a model. */
  maxChars?: number;
  /** The request's headers that no model may see, and the response's that are kept. All are in lower case. */
  pinned?: string[];
  responseHeaders?: string[];
}

const mostSends = 5;
const firstPauseMs = 100;

/** One HTTP call of a run, through its journal. */
export function callHttp(context: Context, request: OutboundRequest, options: CallOptions): Promise<HttpReply> {
  const { idempotent, retryStatus, maxChars, pinned, responseHeaders, allows, followRedirects } = options;
  const { resources, facts } = context.execution;
  const { method, credential } = request;
  const { tokens = {} } = facts;
  const secretHeaders = [...Object.keys(request.headers ?? {}), ...(responseHeaders ?? [])].filter((name) =>
    isSecretHeader(name, pinned),
  );
  const keyHeader = isSafeMethod(method) ? undefined : options.idempotencyHeader;

  async function send(sent: OutboundRequest, { signal, traceparent }: EffectOptions): Promise<HttpReply> {
    const callerToken = credential !== undefined && Object.hasOwn(tokens, credential) ? tokens[credential] : undefined;
    const secrets = pinned && secretsOf(request.headers ?? {}, pinned);
    const response = await resources.outbound.send(sent, {
      allows,
      followRedirects,
      signal,
      traceparent,
      callerToken,
      secrets,
    });
    const reply = toReply(response, maxChars);
    // After a redirect the status speaks of another request than the one that did the work.
    if (retryStatus.includes(reply.status) && (isSafeMethod(method) || !response.redirected)) {
      const details = { transient: true, undelivered: true, retryAfterMs: retryAfterOf(reply) };
      throw statusFailure(method, new URL(request.url), reply, true).with(details);
    }
    if (!responseHeaders) return reply;
    const kept = Object.entries(response.headers).filter(([name]) => responseHeaders.includes(name));
    return { ...reply, headers: Object.fromEntries(kept) };
  }

  function sendWithKey(header: string, effectOptions: EffectOptions): Promise<HttpReply> {
    const { stepKey, actionKey } = context.position;
    const key = digestOfValue([facts.run.id, effectOptions.callKey ?? [stepKey, actionKey], request]);
    const keyed = { ...request, headers: { ...request.headers, [header]: asUuid(key) } };
    return untilAnswered(() => send(keyed, effectOptions), effectOptions);
  }

  return effect(context, {
    type: "http",
    request,
    secretHeaders,
    unsafe: !idempotent && !isSafeMethod(method),
    writes: () => !options.readOnly && !isSafeMethod(method),
    refused: isRejection,
    resend: keyHeader === undefined ? undefined : ({ status }) => isPassing(status),
    perform: (effectOptions) =>
      keyHeader === undefined ? send(request, effectOptions) : sendWithKey(keyHeader, effectOptions),
  });
}

/** Sends a request with a key again for as long as its answer is lost. A 409 then says that the first is still at work. */
async function untilAnswered(
  send: () => Promise<HttpReply>,
  { signal, sentBefore }: EffectOptions,
): Promise<HttpReply> {
  for (let sends = 1; ; sends += 1) {
    const mayHaveArrived = sentBefore || sends > 1;
    let pauseMs = firstPauseMs * 3 ** (sends - 1);
    try {
      const reply = await send();
      if (reply.status !== 409 || !mayHaveArrived || sends === mostSends) return reply;
    } catch (error) {
      if (!(error instanceof ChainyardError) || (error.details.undelivered && !mayHaveArrived)) throw error;
      const isLost = hasCode(error, "tool_failed") && error.details.transient;
      if (!isLost || sends === mostSends) throw error.with({ undelivered: undefined });
      pauseMs = error.details.retryAfterMs ?? pauseMs;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** Some receivers take only a key of this form. */
function asUuid(digest: string): string {
  return digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
