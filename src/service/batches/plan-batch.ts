import type { BatchRequest } from "../../../schemas/batch.js";
import { pointerTo, type Values } from "../../../schemas/json.js";
import { ChainyardError, hasCode } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Runnable } from "../catalog/catalog.js";
import type { BatchDeps } from "./batch-deps.js";
import type { BatchPlan, PinnedChain } from "./record.js";
import { withStandIns } from "./stand-ins.js";

export const builtInScorer = "match";

/** A batch's chains, ready to run. A scorer with none is the built-in one. */
export interface BatchChains {
  chain: Runnable;
  scorers: (Runnable | undefined)[];
}

/** Checks and pins all that a request names besides its cases. */
export async function planBatch(
  deps: BatchDeps,
  namespace: string,
  request: Omit<BatchRequest, "cases" | "baseline">,
): Promise<{ plan: BatchPlan; chains: BatchChains }> {
  const { catalog, resources } = deps;
  const {
    model,
    budget,
    webhook,
    metadata,
    replace = {},
    scorers: named = { [builtInScorer]: builtInScorer },
  } = request;
  if (webhook) deps.webhooks.check(webhook, namespace);
  checkModel(model, "/model", resources.models.names);
  const asked = await catalog.runnable(namespace, request.chain);
  const chain = Object.keys(replace).length === 0 ? asked : await replaced(deps, namespace, asked, replace);
  const scorers: BatchChains["scorers"] = [];
  for (const [name, scorer] of Object.entries(named)) {
    const isBuiltIn = (error: unknown) => scorer === builtInScorer && hasCode(error, "not_found");
    const ready = request.scorers && catalog.runnable(namespace, scorer);
    scorers.push(
      await ready?.catch((error: unknown) => {
        if (isBuiltIn(error)) return undefined;
        throw placed(error, `In the scorer "${name}": `, pointerTo("/scorers", name));
      }),
    );
  }

  const pinned = ({ stored, spec }: Runnable) => ({ stored, spec });
  const plan: BatchPlan = {
    chain: pinned(chain),
    named: asked.stored,
    scorers: Object.keys(named).map((name, index) => ({ name, chain: scorers[index] && pinned(scorers[index]) })),
    allowsEffects: request.allow_effects ?? scorers.length === 0,
    concurrency: request.concurrency ?? usualConcurrency(deps, chain, model),
    callsForACase: [chain, ...scorers].reduce((calls, each) => calls + (each?.chain.maxModelCalls ?? 0), 0),
    inputNames: chain.chain.inputNames,
    outputNames: [...chain.chain.outputShape.outputs.keys()],
    ...{ model, budget, webhook, metadata },
  };
  return { plan, chains: { chain, scorers } };
}

export async function reopenChains({ catalog }: BatchDeps, namespace: string, plan: BatchPlan): Promise<BatchChains> {
  return {
    chain: await catalog.reopen(namespace, plan.chain),
    scorers: await Promise.all(plan.scorers.map(({ chain }) => chain && catalog.reopen(namespace, chain))),
  };
}

export async function replaced(
  { catalog }: BatchDeps,
  namespace: string,
  { stored, spec }: PinnedChain,
  replace: Record<string, string | Values>,
): Promise<Runnable> {
  const storedSpec = (ref: string) => catalog.pinnedSpec(namespace, ref);
  const whole = spec ?? (await storedSpec(`${stored?.name}@${stored?.version}`));
  return catalog.runnable(namespace, await withStandIns(whole, replace, storedSpec)).catch((error: unknown) => {
    throw placed(error, "With the stand-ins of replace in their steps' places: ", "");
  });
}

/** Enough to keep a provider busy. Many more would only use up their runs' time in its queue. */
function usualConcurrency({ resources, providers }: BatchDeps, { chain }: Runnable, model: string | undefined): number {
  const callsAtOnce = Object.values(providers).map(({ max_concurrency = 16 }) => max_concurrency);
  if (chain.maxModelCalls === 0) return 32;
  const isLocal = /^hf:|\.gguf$/i.test(resources.models.resolve(model).id);
  return 2 * (isLocal ? 1 : callsAtOnce.length > 0 ? Math.max(...callsAtOnce) : 16);
}

export function checkModel(model: string | undefined, path: string, names: readonly string[] | undefined): void {
  if (model === undefined || !names || names.includes(model)) return;
  const message = `The model "${model}" is not configured.${didYouMean(model, names) || ` The models are ${names.join(", ")}.`}`;
  throw new ChainyardError("invalid_request", message, {
    errors: [{ path, code: "unknown_model", message }],
  });
}

/** The same error, saying which part of the request it is about. */
export function placed(error: unknown, lead: string, pointer: string): unknown {
  if (!(error instanceof ChainyardError)) return error;
  const errors = error.details.errors?.map((fault) => ({ ...fault, path: pointer + fault.path }));
  return new ChainyardError(error.code, lead + error.message, { ...error.details, errors });
}
