import { writeFileSync } from "node:fs";
import { dump } from "js-yaml";
import { isObject, type Values } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import type { Method, Optimization } from "../../schemas/optimization.js";
import { hasEnded } from "../../schemas/run.js";
import { mapChildren } from "../../schemas/spec.js";
import { hasCode } from "../../src/base/errors.js";
import { mapRefs } from "../../src/service/catalog/refs.js";
import type { OptimizationOrder, Optimizations } from "../../src/service/optimizations/optimizations.js";
import { exitCodeOf } from "../batches/exit-code.js";
import { type CasesOptions, withWorkbench } from "../batches/local-batch.js";
import { optimizationLines } from "../batches/optimization-report.js";
import { requireWritable } from "../batches/result-files.js";
import { printJson, say } from "../terminal/print.js";
import { ProgressBar } from "../terminal/progress-bar.js";
import { storeScorers } from "./evaluate.js";

interface OptimizeOptions extends CasesOptions {
  out: string;
  maxCalls: number;
  scorer?: string[];
  method?: Method;
  teacher?: string;
  seed?: number;
}

const lookMs = 250;

export async function optimize(spec: string, cases: string, options: OptimizeOptions): Promise<number> {
  const { out, method, teacher, seed } = options;
  const startedAt = Date.now();
  requireWritable(out, [spec, cases]);
  return withWorkbench({ spec, cases }, options, async (workbench) => {
    const { dataset = "", budget = {}, cases: _, baseline: __, ...shared } = workbench.order;
    const scorers = await storeScorers(workbench, options.scorer);
    const order = { ...shared, dataset, budget, scorers, methods: method && [method], teacher, seed };
    const { optimizations, settings } = workbench.services;
    const ended = await follow(optimizations, order, options);
    const written = ended.spec && withoutVersions(ended.spec);
    const isWritten = written !== undefined && (ended.status === "succeeded" || ended.trials.length > 1);
    if (isWritten) writeFileSync(out, specText(written, out));
    const report = optimizationLines(ended, { out, cases }, Date.now() - startedAt, settings.default_embedding_model);
    if (options.json) printJson({ ...ended, spec: written });
    else if (isWritten) for (const line of report) say(line);
    return exitCodeOf(ended, []);
  });
}

/** Under a progress bar. Ctrl-C cancels it, and the best candidate so far is kept. */
async function follow(
  optimizations: Optimizations,
  order: OptimizationOrder,
  { maxCalls, quiet }: OptimizeOptions,
): Promise<Optimization> {
  const { namespace } = order;
  let job = await optimizations.start(order);
  const bar = quiet ? undefined : new ProgressBar(maxCalls);
  const interrupt = () =>
    void optimizations.cancel(namespace, job.id).catch((error: unknown) => {
      if (!hasCode(error, "conflict")) throw error;
    });
  process.once("SIGINT", interrupt);
  try {
    while (!hasEnded(job.status)) {
      const best = job.trials.find(({ outcome }) => outcome === "chosen")?.score;
      bar?.show(
        job.usage.model_calls,
        `calls, ${job.stage ?? "starting"}${best === undefined ? "" : `, best ${best.toFixed(2)}`}`,
      );
      job = await optimizations.get(namespace, job.id, { ms: lookMs });
    }
    return job;
  } finally {
    process.off("SIGINT", interrupt);
    bar?.clear();
  }
}

/** The versions that refs and data sets were pinned to are those of the temporary store, and mean nothing outside it. */
function withoutVersions(spec: Values): Values {
  const nameOf = (ref: unknown) => String(ref).replace(/@\d+$/, "");
  const unpinned = (step: Values): Values => {
    const copy = mapChildren(step, "", unpinned);
    return isObject(step.examples)
      ? { ...copy, examples: { ...step.examples, dataset: nameOf(step.examples.dataset) } }
      : copy;
  };
  return mapRefs(unpinned(spec), nameOf);
}

/** JSON is YAML too, and keeps the digits of a large integer, which the YAML writer cannot. */
function specText(spec: Values, path: string): string {
  let hasLargeInteger = false;
  const json = toJson(
    spec,
    (_, value: unknown) => {
      hasLargeInteger ||= typeof value === "bigint";
      return value;
    },
    2,
  );
  return hasLargeInteger || /\.json$/i.test(path) ? `${json}\n` : dump(spec, { noRefs: true, lineWidth: -1 });
}
