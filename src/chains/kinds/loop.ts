import type { LoopSpec } from "../../../schemas/kinds/flow.js";
import { suspendable } from "../../base/bounded/suspension.js";
import { ChainyardError } from "../../base/errors.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { availableValues, overlay } from "../compiler/output-shape.js";
import { untyped } from "../compiler/scope.js";
import { enter } from "../engine/context.js";
import { areDisjoint } from "../json-schema/combine.js";

const tally = availableValues(Object.entries({ rounds: { type: "integer" }, converged: { type: "boolean" } }));

/** Rounds of one chain, which follow each other as a pipeline's steps do, until a condition holds. */
export function loop(spec: LoopSpec, compiler: CompileContext): CompiledKind {
  // A round may change the type of any name for the next one, so the chain is told none.
  const chain = compiler.child(spec.chain, "chain", undefined, { typeOf: untyped });
  compiler.require(chain.requirements);
  const round = overlay(new Map(), chain.outputShape).set("input", { schema: chain.outputShape.main, always: true });
  const until = compiler.data(spec.until, "until", {
    available: { outputs: round, unknown: chain.outputShape.unknown },
  });
  if (areDisjoint(until.schema, { type: "boolean" })) {
    compiler.error(
      "until",
      "invalid_field",
      'must be one condition that gives true or false, such as "{{ score >= 8 }}".',
    );
  }
  const named = (name: string | undefined) => (name !== undefined && tally.outputs.has(name) ? undefined : name);

  return {
    outputShape: {
      ...chain.outputShape,
      outputs: overlay(new Map(chain.outputShape.outputs), tally),
      mainName: named(chain.outputShape.mainName),
    },
    maxModelCalls: spec.max_rounds * chain.maxModelCalls,
    passesMain: true,
    async run(inputs, context) {
      const values = { ...inputs };
      for (let rounds = 1; ; rounds += 1) {
        // Only of the very last round is it known beforehand that it writes the answer.
        const isLast = rounds === spec.max_rounds;
        const result = await chain.run(
          values,
          enter(context, rounds - 1, rounds - 1, { streamsAnswer: context.streamsAnswer && isLast }),
        );
        Object.assign(values, result.outputs).input = result.main;
        const converged = await suspendable(() => until.render(values, context), context.signal);
        if (typeof converged !== "boolean") {
          throw new ChainyardError(
            "expression_failed",
            `The loop's condition ${spec.until} gave neither true nor false.`,
          );
        }
        if (converged || isLast) {
          return {
            outputs: { ...result.outputs, rounds, converged },
            main: result.main,
            mainName: named(result.mainName),
          };
        }
      }
    },
  };
}
