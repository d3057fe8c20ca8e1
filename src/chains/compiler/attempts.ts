import type { CommonSpec } from "../../../schemas/kinds/fields.js";
import { suspendable } from "../../base/bounded/suspension.js";
import { fallingBack, retrying } from "../engine/attempts.js";
import { withDeadline } from "../engine/interruptible.js";
import type { CompiledKind } from "./chain.js";
import type { CompileContext } from "./compile-context.js";
import { guardOf } from "./declared.js";
import { eitherShape } from "./output-shape.js";
import { asOptional } from "./required-inputs.js";

/** Applies `timeout_ms`, `max_attempts` and `fallback`, from the inside out. A chain without them pays for none. */
export function withAttempts(kind: CompiledKind, spec: CommonSpec, compiler: CompileContext): CompiledKind {
  const { run_ms } = compiler.environment.settings.limits;
  if (spec.timeout_ms !== undefined && spec.timeout_ms > run_ms)
    compiler.warn(
      "timeout_ms",
      "timeout_capped",
      `is ${spec.timeout_ms}, but a run ends at limits.run_ms (${run_ms}).`,
    );
  const timed = spec.timeout_ms === undefined ? kind : withTimeout(kind, spec.timeout_ms);
  const retried = spec.max_attempts === 1 ? timed : withRetries(timed, spec.max_attempts);
  return spec.fallback === undefined ? retried : withFallback(retried, spec.fallback, compiler);
}

function withTimeout(kind: CompiledKind, timeoutMs: number): CompiledKind {
  return { ...kind, run: (inputs, context) => withDeadline(context, timeoutMs, (inner) => kind.run(inputs, inner)) };
}

function withRetries(kind: CompiledKind, attempts: number): CompiledKind {
  return {
    ...kind,
    maxModelCalls: (kind.maxModelCalls ?? 0) * attempts,
    run: (inputs, context) => retrying(context, attempts, (inner) => kind.run(inputs, inner)),
  };
}

function withFallback(kind: CompiledKind, spec: unknown, compiler: CompileContext): CompiledKind {
  const fallback = compiler.child(spec, "fallback", undefined, { inFallback: true });
  compiler.require(kind.outputShape.never ? fallback.requirements : asOptional(fallback.requirements));
  // It is one more path, with outputs of its own; those that the chain declares must still fit.
  const declared = compiler.declared.outputs ?? new Map();
  const guard = guardOf(declared, "output");
  const outputs = new Map(
    Array.from(fallback.outputShape.outputs, ([name, provided]) => [
      name,
      { ...provided, schema: declared.get(name) ?? provided.schema },
    ]),
  );
  return {
    ...kind,
    outputShape: eitherShape([kind.outputShape, { ...fallback.outputShape, outputs }]),
    maxModelCalls: (kind.maxModelCalls ?? 0) + fallback.maxModelCalls,
    run: (inputs, context) =>
      fallingBack(
        context,
        (inner) => kind.run(inputs, inner),
        fallback.name ?? "fallback",
        async (inner) => {
          const result = await fallback.run(inputs, inner);
          await suspendable(() => guard(result.outputs), inner.signal);
          return result;
        },
      ),
  };
}
