import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import type { Limits } from "../../../../schemas/limits.js";
import type { ProviderSettings } from "../../../../schemas/settings.js";
import { ChainyardError } from "../../../base/errors.js";
import { createRedactor } from "../../http/redactor.js";
import type { CallOptions } from "../model.js";
import { type EventReader, exchange, type ProviderResponse } from "./exchange.js";
import { ProviderFailure } from "./failure.js";

/** What the calls to one model share: after a 429 they all wait, since servers count their limits by model. */
export interface ProviderPause {
  pausedUntil: number;
}

const firstBackoffMs = 250;
const longestBackoffMs = 8000;
const longestSharedPauseMs = 60_000;
const longestMessage = 600;

/** One OpenAI-compatible server: its connections, its key, and the one policy for trying again. */
export class Provider {
  readonly url: URL;
  private readonly basePath: string;
  private readonly headers: string[];
  private readonly pool: Pool;

  constructor(
    readonly name: string,
    readonly settings: ProviderSettings,
    readonly limits: Limits,
    private readonly onRetry?: (model: string) => void,
  ) {
    this.url = new URL(settings.base_url);
    this.basePath = this.url.pathname.replace(/\/+$/, "");
    // Keep-alives defeat undici's own timeouts, so each exchange keeps the time itself.
    this.pool = new Pool(this.url.origin, { headersTimeout: 0, bodyTimeout: 0 });
    const headers = new Map([
      ["content-type", "application/json"],
      ["user-agent", "chainyard"],
    ]);
    if (settings.api_key) headers.set("authorization", `Bearer ${settings.api_key}`);
    for (const [header, value] of Object.entries(settings.headers ?? {})) headers.set(header.toLowerCase(), value);
    this.headers = [...headers].flat();
  }

  /** Posts the body, or with none makes a GET. */
  send(
    route: string,
    body: string | undefined,
    { signal, traceparent }: Pick<CallOptions, "signal" | "traceparent">,
    events?: EventReader,
  ): Promise<ProviderResponse> {
    const method = body === undefined ? "GET" : "POST";
    const path = this.basePath + route + this.url.search;
    const headers = traceparent ? [...this.headers, "traceparent", traceparent] : this.headers;
    return exchange(this.pool, { method, path, headers, body }, this.limits, signal, events);
  }

  /** Repeats an attempt while it fails in a way that may pass, and reports the last failure as a `ChainyardError`. */
  async retrying<T>(model: string, gate: ProviderPause, options: CallOptions, attempt: () => Promise<T>): Promise<T> {
    let failure: ProviderFailure | undefined;
    let notBefore = 0;
    for (let tries = 1; ; tries++) {
      if (notBefore > 0 || gate.pausedUntil > 0) await this.waitForTurn(model, gate, notBefore, options, failure);
      if (failure) this.onRetry?.(model);
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof ProviderFailure)) throw error;
        failure = error;
      }
      if (failure.kind === "overflow") throw this.report("context_too_long", model, failure);
      if (failure.kind === "permanent") throw this.report("model_failed", model, failure);
      const backoff = Math.min(longestBackoffMs, firstBackoffMs * 2 ** (tries - 1)) * (0.5 + Math.random());
      const wait = failure.particulars.retryAfterMs ?? backoff;
      notBefore = Date.now() + wait;
      if (failure.particulars.status === 429) {
        gate.pausedUntil = Math.max(gate.pausedUntil, Date.now() + Math.min(wait, longestSharedPauseMs));
      }
      if (options.sink && !options.sink.retract()) throw this.report("model_failed", model, failure);
      if (tries >= this.limits.provider_tries) throw this.report("model_unavailable", model, failure);
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async waitForTurn(
    model: string,
    gate: ProviderPause,
    notBefore: number,
    options: CallOptions,
    failure?: ProviderFailure,
  ) {
    for (;;) {
      const now = Date.now();
      const wait = Math.max(notBefore, gate.pausedUntil) - now;
      if (wait <= 0) break;
      if (now + wait >= options.deadline) {
        const particulars = { retryAfterMs: Math.ceil(wait) };
        const message = failure?.message ?? `it is rate limited for another ${particulars.retryAfterMs} ms.`;
        throw this.report("model_unavailable", model, new ProviderFailure("transient", message, particulars));
      }
      // The spread keeps paused calls from all returning in one instant.
      const spread = Math.min(wait * 0.1, (options.deadline - now - wait) / 2) * Math.random();
      await sleep(wait + spread, undefined, { signal: options.signal }).catch(() => options.signal.throwIfAborted());
    }
    gate.pausedUntil = 0;
  }

  private report(
    code: "model_failed" | "model_unavailable" | "context_too_long",
    model: string,
    failure: ProviderFailure,
  ) {
    const outcome = {
      model_failed: "failed",
      model_unavailable: "is unavailable",
      context_too_long: "was sent too much",
    };
    const said = this.withoutSecrets(failure.message).slice(0, longestMessage);
    const details =
      code === "model_unavailable" ? { transient: true, retryAfterMs: failure.particulars.retryAfterMs } : {};
    return new ChainyardError(
      code,
      `The model "${model}" at the provider "${this.name}" ${outcome[code]}: ${said}`,
      details,
    );
  }

  private withoutSecrets(message: string): string {
    const { api_key = "", headers = {} } = this.settings;
    const values = [api_key, ...Object.values(headers), ...this.url.searchParams.values()];
    const secrets = values.filter((value) => value === api_key || value.length >= 8);
    // OpenAI echoes the ends of a wrong key.
    return createRedactor(secrets)
      .text(message)
      .replace(/\bsk-[\w*-]{8,}/g, "[redacted]");
  }
}
