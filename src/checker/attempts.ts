import type { CommonSpec } from "../../schemas/kinds/fields.js";
import { again, enter } from "../engine/context.js";
import { toRunError } from "../engine/entry.js";
import { withDeadline } from "../engine/interruptible.js";
import { canRecover, pauseBeforeRetry } from "../engine/recovery.js";
import type { Body } from "./chain.js";
import { guardOf } from "./declared.js";
import { givesEither } from "./gives.js";
import { perhaps } from "./needs.js";
import type { Site } from "./site.js";

/** Applies `timeout_ms`, `max_attempts` and `fallback`, from the inside out. A chain without them pays for none. */
export function withAttempts(body: Body, spec: CommonSpec, site: Site): Body {
  const timed = spec.timeout_ms === undefined ? body : withTimeout(body, spec.timeout_ms);
  const retried = spec.max_attempts === 1 ? timed : withRetries(timed, spec.max_attempts);
  return spec.fallback === undefined ? retried : withFallback(retried, spec.fallback, site);
}

function withTimeout(body: Body, timeoutMs: number): Body {
  return { ...body, run: (inputs, context) => withDeadline(context, timeoutMs, (inner) => body.run(inputs, inner)) };
}

function withRetries(body: Body, attempts: number): Body {
  return {
    ...body,
    maxModelCalls: (body.maxModelCalls ?? 0) * attempts,
    async run(inputs, context) {
      for (let attempt = 1; ; attempt += 1) {
        try {
          return await body.run(inputs, again(context, attempt));
        } catch (error) {
          if (attempt === attempts || !canRecover(context, error)) throw error;
          await pauseBeforeRetry(context, error, attempt);
        }
      }
    },
  };
}

function withFallback(body: Body, spec: unknown, site: Site): Body {
  const fallback = site.child(spec, "fallback", undefined, { inFallback: true });
  site.need(body.gives.never ? fallback.needs : perhaps(fallback.needs));
  // It is one more path, with outputs of its own; those that the chain declares must still fit.
  const declared = site.declared.outputs ?? new Map();
  const guard = guardOf(declared, "output");
  const outputs = new Map(
    Array.from(fallback.gives.outputs, ([name, give]) => [
      name,
      { ...give, schema: declared.get(name) ?? give.schema },
    ]),
  );
  return {
    ...body,
    gives: givesEither([body.gives, { ...fallback.gives, outputs }]),
    maxModelCalls: (body.maxModelCalls ?? 0) + fallback.maxModelCalls,
    async run(inputs, context) {
      try {
        return await body.run(inputs, context);
      } catch (failure) {
        if (!canRecover(context, failure)) throw failure;
        const error = { ...toRunError(failure), path: failure.details.path ?? context.path };
        const inside = enter(context, fallback.name ?? "fallback", "fallback", { speaks: context.speaks, error });
        const result = await fallback.run(inputs, inside);
        guard(result.outputs);
        return result;
      }
    },
  };
}
