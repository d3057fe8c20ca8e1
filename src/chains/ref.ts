import type { RefSpec } from "../../schemas/kinds/flow.js";
import type { Body } from "../checker/chain.js";
import { brokenChain, countSteps } from "../checker/compile-chain.js";
import type { Need } from "../checker/needs.js";
import type { Site } from "../checker/site.js";
import { enter } from "../engine/context.js";

/** A stored version. It was checked and compiled once, by itself, and is shared by all that refer to it. */
export function ref(spec: RefSpec, site: Site): Body {
  const chain = site.environment.pinned(spec.chain);
  if (typeof chain === "string") site.error("chain", "unknown_ref", `is "${spec.chain}", ${chain}`);
  if (typeof chain === "string" || !countSteps(site, chain.size, chain.depth + 1)) return brokenChain;

  const readHere = (need: Need): Need => ({
    ...need,
    readers: need.readers.length > 0 ? [{ pointer: site.at("chain") }] : [],
  });
  site.need(new Map(Array.from(chain.needs, ([name, need]) => [name, readHere(need)])));
  for (const [thread, window] of chain.windows) {
    if (thread !== "") site.findings.claimThread(thread, site.pointer, site.scope.underMap);
    site.findings.readHistory(thread || site.scope.thread, window);
  }

  const [name = spec.chain] = spec.chain.split("@");
  return {
    gives: chain.gives,
    description: chain.description,
    maxModelCalls: chain.maxModelCalls,
    unsafe: chain.unsafe,
    passesMain: true,
    run: (inputs, context) =>
      chain.run(
        inputs,
        enter(context, name, "ref", { speaks: context.speaks, borrowed: true, steps: undefined, error: undefined }),
      ),
  };
}
