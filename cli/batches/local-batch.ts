import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Batch } from "../../schemas/batch.js";
import type { Values } from "../../schemas/json.js";
import { nameSchema } from "../../schemas/names.js";
import { ChainyardError } from "../../src/base/errors.js";
import type { CheckedChain } from "../../src/chains/compiler/chain.js";
import { withCaseFiles } from "../../src/library/local-files.js";
import { localNamespace } from "../../src/library/memory-run.js";
import { type ScratchServices, withScratchServices } from "../../src/library/scratch-services.js";
import { placed } from "../../src/service/batches/plan-batch.js";
import { runBatch } from "../../src/service/batches/run-batch.js";
import type { BatchOrder } from "../../src/service/batches/start-batch.js";
import type { Services } from "../../src/service/open-services.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import type { OutputOptions } from "../perform.js";
import { required, splitPair } from "../read-arguments.js";
import { casesFile } from "../read-datasets.js";
import { readFile } from "../read-file.js";
import { findingLine, findingsIn } from "../specs/findings.js";
import { chainNameOf, readSpecFile } from "../specs/spec-file.js";
import { storeFiles } from "../specs/store-files.js";
import { plainLogger } from "../terminal/plain-logger.js";
import { note } from "../terminal/print.js";
import { ProgressBar } from "../terminal/progress-bar.js";
import { fillKnowledge } from "../with-runtime.js";

/** The options of the commands that run a spec on a file of cases. */
export interface CasesOptions extends OutputOptions {
  model?: string;
  replace?: string[];
  dataset?: string[];
  knowledge?: string[];
  allowEffects?: boolean;
  concurrency?: number;
  maxCalls?: number;
  maxCost?: number;
  quiet?: boolean;
}

/** A temporary store that holds a command's files. */
export interface Workbench {
  services: ScratchServices;
  /** All that the spec, the cases and the shared options say. */
  order: BatchOrder;
  /** Stores a spec's file, with those that it refers to, and gives its ref. */
  store(path: string): Promise<string>;
}

/** The cases are stored as a data set under their file's name, so that the spec's `examples` can name them. */
export function withWorkbench<Result>(
  paths: { spec: string; cases: string; startFrom?: string },
  options: CasesOptions,
  use: (workbench: Workbench) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings(process.env, process.cwd());
  const startFrom = paths.startFrom !== undefined && existsSync(paths.startFrom) ? paths.startFrom : undefined;
  const log = plainLogger(settings, options);
  return withScratchServices(settings, log, { startFrom }, async (services) => {
    const store = (path: string) => storeSpec(services, path, settings.limits.json_depth);
    for (const pair of options.knowledge ?? [])
      await fillKnowledge(services.knowledge, ...splitPair(pair, "--knowledge"));
    const name = nameSchema.safeParse(chainNameOf(paths.cases)).data ?? "cases";
    const asWritten = await storeCases(services, name, paths.cases);
    for (const pair of options.dataset ?? []) await storeCases(services, ...splitPair(pair, "--dataset"));
    const ref = await store(paths.spec);
    // Only the spec says which cells are paths, and it may itself name the data set.
    const { chain } = await services.catalog.runnable(localNamespace, ref);
    const dataset = chain.files.takesFiles ? await storeCases(services, name, paths.cases, chain) : asWritten;
    const { model, concurrency, allowEffects: allow_effects, maxCalls: max_model_calls, maxCost: max_cost } = options;
    const replace = new Map<string, string>();
    const order: BatchOrder = {
      namespace: localNamespace,
      chain: ref,
      dataset,
      model,
      concurrency,
      allow_effects,
    };
    for (const [step, path] of (options.replace ?? []).map((pair) => splitPair(pair, "--replace")))
      replace.set(step, await store(path));
    order.replace = Object.fromEntries(replace);
    order.budget = { max_model_calls, max_cost };
    await services.start();
    return use({ services, order, store });
  });
}

/** Runs a batch under a progress bar. Ctrl-C cancels it, and what has ended by then is kept. */
export async function runWithProgress(
  { batches }: Services,
  order: BatchOrder,
  { quiet }: CasesOptions,
): Promise<Batch> {
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  let bar: ProgressBar | undefined;
  const onProgress = ({ counts: { total, succeeded, failed }, scores }: Batch) => {
    const means = Object.entries(scores).flatMap(([name, { mean }]) =>
      mean === undefined ? [] : `${name} ${mean.toFixed(2)}`,
    );
    bar ??= new ProgressBar(total);
    bar.show(succeeded + failed, [...means, ...(failed > 0 ? [`${failed} failed`] : [])].join(", "));
  };
  process.once("SIGINT", interrupt);
  try {
    const batch = await runBatch(batches, order, {
      signal: interruption.signal,
      onProgress: quiet ? undefined : onProgress,
    });
    if (batch.status !== "waiting") return batch;
    await batches.cancel(localNamespace, batch.id);
    return { ...(await batches.get(localNamespace, batch.id)), status: "waiting" };
  } finally {
    process.off("SIGINT", interrupt);
    bar?.clear();
  }
}

async function storeCases({ datasets }: Services, name: string, path: string, chain?: CheckedChain): Promise<string> {
  // Given its chain, the file is being read for the second time.
  const written = datasets.read(chain ? { ...casesFile(path), warn() {} } : casesFile(path));
  const rows = chain ? withCaseFiles(written, chain, dirname(path)) : written;
  const { dataset } = await datasets
    .put(localNamespace, required(nameSchema, name, "The data set's name"), rows)
    .catch((error: unknown) => {
      throw placed(error, `${path}: `, "");
    });
  return `${name}@${dataset.version}`;
}

async function storeSpec({ catalog }: Services, path: string, maxDepth: number): Promise<string> {
  readFile(path);
  const file = readSpecFile(path, maxDepth);
  const put = async (name: string, spec: Values) =>
    catalog.runnable(localNamespace, `${name}@${(await catalog.put(localNamespace, name, spec)).chain.version}`);
  const files = await storeFiles([file], { put }, maxDepth);
  for (const finding of findingsIn(files.keys())) note(findingLine(finding));
  const { stored } = files.get(file) ?? {};
  if (!stored) throw new ChainyardError("invalid_chain", `${path} has errors.`);
  return `${stored.name}@${stored.version}`;
}
