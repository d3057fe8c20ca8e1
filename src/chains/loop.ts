import type { LoopSpec } from "../../schemas/kinds/flow.js";
import type { Body } from "../checker/chain.js";
import { offerOf, overlay } from "../checker/gives.js";
import { untyped } from "../checker/scope.js";
import type { Site } from "../checker/site.js";
import { enter } from "../engine/context.js";
import { ChainyardError } from "../errors.js";
import { areDisjoint } from "../json-schema/combine.js";

const tally = offerOf(Object.entries({ rounds: { type: "integer" }, converged: { type: "boolean" } }));

/** Rounds of one chain, which follow each other as a pipeline's steps do, until a condition holds. */
export function loop(spec: LoopSpec, site: Site): Body {
  // A round may change the type of any name for the next one, so the chain is told none.
  const chain = site.child(spec.chain, "chain", undefined, { typeOf: untyped });
  site.need(chain.needs);
  const round = overlay(new Map(), chain.gives).set("input", { schema: chain.gives.main, always: true });
  const until = site.data(spec.until, "until", { offer: { outputs: round, unknown: chain.gives.unknown } });
  if (areDisjoint(until.schema, { type: "boolean" })) {
    site.error("until", "invalid_field", 'must be one condition that gives true or false, such as "{{ score >= 8 }}".');
  }
  const named = (name: string | undefined) => (name !== undefined && tally.outputs.has(name) ? undefined : name);

  return {
    gives: {
      ...chain.gives,
      outputs: overlay(new Map(chain.gives.outputs), tally),
      mainName: named(chain.gives.mainName),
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
          enter(context, rounds - 1, rounds - 1, { speaks: context.speaks && isLast }),
        );
        Object.assign(values, result.outputs).input = result.main;
        const converged = until.render(values, context);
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
