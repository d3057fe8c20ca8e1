import type { FailSpec } from "../../schemas/kinds/flow.js";
import type { Body } from "../checker/chain.js";
import { givesNothing } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { ChainyardError } from "../errors.js";

/** Ends its path with the error `chain_failed`. */
export function fail(spec: FailSpec, site: Site): Body {
  const message = site.text(spec.message, "message");
  return {
    gives: givesNothing,
    async run(inputs, context) {
      throw new ChainyardError("chain_failed", message.render(inputs, context));
    },
  };
}
