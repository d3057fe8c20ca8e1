import { setTimeout as sleep } from "node:timers/promises";
import { ChainyardError } from "../../../base/errors.js";
import { ProviderFailure } from "../failure.js";
import type { CallOptions, ModelCaller } from "../model.js";
import type { RemoteModel } from "../protocol.js";
import type { Sending } from "./pace.js";

const firstBackoffMs = 250;
const longestBackoffMs = 8000;
/** Not even a call with no deadline waits for ever. */
const longestWaitMs = 24 * 60 * 60 * 1000;
const longestMessage = 600;

const outcomes = { model_failed: "failed", model_unavailable: "is unavailable", context_too_long: "was sent too much" };

/**
 * The one policy for calling a provider, whatever its protocol. Each try waits its turn, a failure that may pass is
 * tried again, and the last one is reported as a `ChainyardError`.
 */
export async function withRetries<T>(model: RemoteModel, options: CallOptions, attempt: () => Promise<T>): Promise<T> {
  const { provider, pace } = model;
  const { signal, caller } = options;
  const since = Date.now();
  const deadline = Math.min(options.deadline, since + longestWaitMs);
  let answered = pace.answered;
  let failure: ProviderFailure | undefined;
  for (let tries = 0; ; ) {
    const turn = waitForTurn(model, options, since, failure);
    const sending = turn instanceof Promise ? await offTheClock(turn, caller) : turn;
    try {
      if (failure) model.onRetry();
      const value = await attempt();
      pace.endAnswered(sending);
      return value;
    } catch (error) {
      if (error instanceof ProviderFailure && error.isRateLimit)
        pace.endRefused(sending, Date.now(), error.retryAfterMs);
      else pace.end();
      if (!(error instanceof ProviderFailure)) throw error;
      failure = error;
    } finally {
      provider.admission.leave();
    }

    if (failure.kind === "overflow") throw report("context_too_long", model, failure);
    if (failure.kind === "permanent" || options.sink?.retract() === false) throw report("model_failed", model, failure);
    // A 429 is only a wait for a durable run, and for any call while the model answers others.
    const isWait = failure.isRateLimit && (pace.answered > answered || (caller?.durable && !options.hasFallback));
    answered = pace.answered;
    if (!isWait && ++tries >= provider.limits.provider_tries) throw report("model_unavailable", model, failure);

    const backoffMs = Math.min(longestBackoffMs, firstBackoffMs * 2 ** (tries - 1)) * (0.5 + Math.random());
    const waitMs = failure.retryAfterMs ?? (isWait ? 0 : backoffMs);
    if (Date.now() + waitMs >= deadline) throw report("model_unavailable", model, failure);
    // What the whole model waits for is waited for in line, where the call has its place.
    if (waitMs > Math.max(0, pace.pausedUntil - Date.now()) + 1) {
      await offTheClock(sleep(waitMs, undefined, { signal }), caller).catch(() => signal.throwIfAborted());
    }
  }
}

function offTheClock<Value>(wait: Promise<Value>, caller: ModelCaller | undefined): Promise<Value> {
  return caller?.clock?.standStill(wait) ?? wait;
}

function waitForTurn(
  model: RemoteModel,
  { signal, deadline, caller, hasFallback }: CallOptions,
  since: number,
  failure: ProviderFailure | undefined,
): Sending | Promise<Sending> {
  const { provider, pace } = model;
  const unavailable = () => {
    const retryAfterMs = Math.ceil(pace.pausedUntil - Date.now());
    const busy =
      retryAfterMs > 0
        ? new ProviderFailure("transient", `it is rate limited for another ${retryAfterMs} ms.`, { retryAfterMs })
        : new ProviderFailure("transient", "it is busy with other calls.");
    return report("model_unavailable", model, failure ?? busy);
  };
  if (pace.pausedUntil >= deadline) throw unavailable();
  if (!hasFallback) return provider.admission.enter(pace, caller, since, signal);

  // The signal aborts at the run's deadline, and a call with a fallback has an earlier one.
  signal.throwIfAborted();
  const patience = new AbortController();
  const turn = provider.admission.enter(pace, caller, since, patience.signal);
  if (!(turn instanceof Promise)) return turn;
  const passOn = () => patience.abort(signal.reason);
  const timer = setTimeout(() => patience.abort(unavailable()), Math.max(0, deadline - Date.now()));
  signal.addEventListener("abort", passOn);
  return turn.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", passOn);
  });
}

function report(code: keyof typeof outcomes, { provider, name }: RemoteModel, failure: ProviderFailure) {
  const said = provider.withoutSecrets(failure.message).slice(0, longestMessage);
  const details = code === "model_unavailable" ? { transient: true, retryAfterMs: failure.retryAfterMs } : {};
  const message = `The model "${name}" at the provider "${provider.name}" ${outcomes[code]}: ${said}`;
  return new ChainyardError(code, message, details);
}
