import type { Batch } from "../../schemas/batch.js";
import { nameSchema } from "../../schemas/names.js";
import { ChainyardError } from "../../src/base/errors.js";
import { localNamespace } from "../../src/library/memory-run.js";
import { builtInScorer } from "../../src/service/batches/plan-batch.js";
import { exitCodeOf } from "../batches/exit-code.js";
import { junitLines } from "../batches/junit.js";
import { type CasesOptions, runWithProgress, type Workbench, withWorkbench } from "../batches/local-batch.js";
import { caseLines, scoreLines, totalsLine, worstOf } from "../batches/report.js";
import { callsFileOf, formatOf, readResults, requireWritable, writeLines } from "../batches/result-files.js";
import { required } from "../read-arguments.js";
import { chainNameOf } from "../specs/spec-file.js";
import { counted, printJson, say } from "../terminal/print.js";

interface EvaluateOptions extends CasesOptions {
  scorer?: string[];
  out?: string;
  baseline?: string;
  reuse: boolean;
  minScore?: number;
  junit?: string;
}

export async function evaluate(spec: string, cases: string, options: EvaluateOptions): Promise<number> {
  const { out, junit, minScore, reuse } = options;
  const startedAt = Date.now();
  for (const path of [out, junit]) requireWritable(path, [spec, cases]);
  const baseline = options.baseline === undefined ? undefined : readResults(options.baseline);
  const startFrom = reuse && options.baseline !== undefined ? callsFileOf(options.baseline) : undefined;

  return withWorkbench({ spec, cases, startFrom }, options, async (workbench) => {
    const { services, order } = workbench;
    const scorers = await storeScorers(workbench, options.scorer);
    const batch = await runWithProgress(services, { ...order, scorers, baseline, reuse }, options);
    const results = () => services.batches.results(localNamespace, batch.id);
    if (out !== undefined) {
      await writeLines(out, await services.batches.resultFile(localNamespace, batch.id, formatOf(out)));
      if (formatOf(out) === "jsonl" && reuse) await keepCalls(workbench, batch, callsFileOf(out));
    }
    if (junit !== undefined) await writeLines(junit, junitLines(chainNameOf(spec), results, minScore ?? 1));

    const worst = await worstOf(results());
    const worstLines = worst.length > 0 ? ["", "The worst cases:", ...worst.flatMap(caseLines)] : [];
    if (options.json) printJson({ ...batch, worst });
    else
      for (const line of [...scoreLines(batch), ...worstLines, "", totalsLine(batch, Date.now() - startedAt)])
        say(line);
    return exitCodeOf(batch, shortfallsOf(batch, minScore));
  });
}

/** Each scorer is named for its file. */
export async function storeScorers({ store }: Workbench, paths = [builtInScorer]): Promise<Record<string, string>> {
  const scorers = new Map<string, string>();
  for (const path of paths) {
    const name = required(nameSchema, chainNameOf(path), "The scorer's name");
    if (scorers.has(name))
      throw new ChainyardError("invalid_request", `Two scorers are called "${name}". Rename one's file.`);
    scorers.set(name, path === builtInScorer ? path : await store(path));
  }
  return Object.fromEntries(scorers);
}

/** The store itself is the record of the calls. Without the baseline's batch, it does not grow from one use to the next. */
async function keepCalls({ services }: Workbench, batch: Batch, path: string): Promise<void> {
  const { batches } = services;
  for (const { id } of (await batches.list(localNamespace, { limit: 100 })).data)
    if (id !== batch.id) await batches.remove(localNamespace, id);
  services.copyStore(path);
}

function shortfallsOf({ counts, scores, comparison = {} }: Batch, least: number | undefined): string[] {
  if (counts.succeeded === 0) return ["No case succeeded."];
  const low = Object.entries(scores).flatMap(([name, { mean, count, errors }]) => {
    if (mean === undefined) return `"${name}" gave no score.`;
    // The cases that a scorer failed on may be the very worst, so they cannot help it pass.
    const sure = errors === 0 ? mean : (mean * count) / (count + errors);
    const how = errors === 0 ? "" : ` with 0 for the ${counted(errors, "case")} that it failed on`;
    return sure < (least ?? 0) ? `"${name}" is ${sure.toFixed(3)}${how}, below --min-score ${least}.` : [];
  });
  const fallen = Object.entries(comparison).filter(([, { high = 0 }]) => high < 0);
  return [...low, ...fallen.map(([name]) => `"${name}" is worse than the baseline, by more than chance explains.`)];
}
