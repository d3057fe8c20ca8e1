import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { type Batch, type BatchRequest, batchRequestSchema, type CaseResult } from "../../schemas/batch.js";
import type { Values } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";
import type { RunError } from "../../schemas/run.js";
import type { Spec } from "../../schemas/spec.js";
import { ChainyardError } from "../base/errors.js";
import { faultsOf, summaryOf } from "../base/text/zod-faults.js";
import { type Following, runBatch } from "../service/batches/run-batch.js";
import { casesOf, rowsOfList } from "../service/datasets/row.js";
import { type ChainyardOptions, settingsOf } from "./chainyard.js";
import { functionModel } from "./function-model.js";
import { withBase64, withCaseFiles } from "./local-files.js";
import { localNamespace } from "./memory-run.js";
import { asJson, NamedChains } from "./named-chains.js";
import { withScratchServices } from "./scratch-services.js";

/** The cases themselves, or the path of a file of them: JSON Lines, a JSON list, CSV or XLSX. */
export type Cases = readonly Values[] | string | URL;

export interface EvaluateOptions
  extends Omit<ChainyardOptions, "model" | "datasets">,
    Following,
    Pick<BatchRequest, "allow_effects" | "concurrency" | "budget"> {
  /** A function stands in for every model. A configured model's name stands in for the default one, in the chain only. */
  model?: ChainyardOptions["model"] | string;
  /** By name. `"match"` is the built-in one, which is also the default. */
  scorers?: Record<string, Spec | string>;
  /** Stand-ins, by step path. */
  replace?: Record<string, Spec | string>;
  /** What the spec's `examples` may name. */
  datasets?: Record<string, Cases>;
  /** An earlier evaluation, to compare with case by case. */
  baseline?: Pick<Evaluation, "results">;
}

/** A batch as the service gives it, with all of its results. */
export type Evaluation = Batch & { results: CaseResult[] };

export async function evaluate(spec: Spec, cases: Cases, options: EvaluateOptions): Promise<Evaluation> {
  const {
    model,
    chains = {},
    datasets = {},
    scorers = { match: "match" },
    replace,
    allow_effects,
    concurrency,
    budget,
  } = options;
  const isNamed = typeof model === "string";
  const request = checked({
    chain: spec,
    scorers,
    replace,
    allow_effects,
    concurrency,
    budget,
    model: isNamed ? model : undefined,
  });
  const { settings, log } = settingsOf(options.env);
  return withScratchServices(
    settings,
    log,
    { models: model && !isNamed ? functionModel(model) : undefined },
    async (services) => {
      const doubts: RunError[] = [];
      const rowsOf = async (given: Cases) =>
        typeof given === "string" || given instanceof URL
          ? services.datasets.read({
              bytes: await readFile(given),
              warn: (message) => doubts.push({ code: "doubtful_file", message: `${given}: ${message}` }),
            })
          : rowsOfList(fromJson<unknown[]>(toJson(withBase64(given))));
      for (const [name, given] of Object.entries(datasets))
        await services.datasets.put(localNamespace, name, await rowsOf(given));
      const named = new NamedChains(chains, (name, chain) => services.catalog.put(localNamespace, name, chain));
      for (const chain of [
        request.chain,
        ...Object.values(request.scorers ?? {}),
        ...Object.values(request.replace ?? {}),
      ])
        await named.withRefsAdded(typeof chain === "string" ? { type: "ref", chain } : chain);

      await services.start();
      const { chain } = await services.catalog.runnable(localNamespace, request.chain);
      const path = cases instanceof URL ? fileURLToPath(cases) : cases;
      const folder = typeof path === "string" ? dirname(path) : ".";
      const order = {
        ...request,
        namespace: localNamespace,
        cases: casesOf(withCaseFiles(await rowsOf(cases), chain, folder)),
        baseline: options.baseline?.results,
      };
      const batch = await runBatch(services.batches, order, options);
      const results: CaseResult[] = [];
      for await (const result of services.batches.results(localNamespace, batch.id)) results.push(result);
      const warnings = doubts.length > 0 ? [...doubts, ...(batch.warnings ?? [])] : batch.warnings;
      return asJson({ ...batch, warnings, results }, "batch");
    },
  );
}

function checked(options: Values): BatchRequest {
  const given = asJson(options, "options");
  const { data, error } = batchRequestSchema.safeParse(given);
  if (data) return data;
  const errors = faultsOf(batchRequestSchema, given, error, "");
  throw new ChainyardError("invalid_request", `In the options of evaluate: ${summaryOf(errors)}`, { errors });
}
