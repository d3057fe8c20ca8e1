import type { ParallelSpec } from "../../schemas/kinds/flow.js";
import type { Body } from "../checker/chain.js";
import { givesNothing, offerOf, resultOf, withMain } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { concurrently } from "../engine/concurrently.js";
import { enter } from "../engine/context.js";

/** Branches at the same time. Each one's main output is given under its name. */
export function parallel(spec: ParallelSpec, site: Site): Body {
  const branches = Object.entries(spec.branches).map(([name, child]) => ({
    name,
    chain: site.child(child, ["branches", name]),
  }));
  for (const { chain } of branches) site.need(chain.needs);
  const gives = withMain(offerOf(branches.map(({ name, chain }) => [name, chain.gives.main])));
  return {
    gives: branches.some(({ chain }) => chain.gives.never) ? givesNothing : gives,
    maxModelCalls: branches.reduce((calls, { chain }) => calls + chain.maxModelCalls, 0),
    async run(inputs, context) {
      const outputs = await concurrently(context, branches, async ({ name, chain }, index, inner) => {
        const speaks = context.speaks && name === gives.mainName;
        return [name, (await chain.run(inputs, enter(inner, name, index, { speaks }))).main] as const;
      });
      return resultOf(Object.fromEntries(outputs), gives.mainName);
    },
  };
}
