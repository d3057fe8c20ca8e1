import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { ChainyardError } from "../../src/base/errors.js";
import { MemoryRun } from "../../src/library/memory-run.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { exitCodes, type OutputOptions } from "../perform.js";
import { statOf } from "../read-file.js";
import { followRun } from "../run/follow-run.js";
import { type InputOptions, readInputs } from "../run/read-inputs.js";
import { RunDisplay } from "../run/run-display.js";
import { findingAt, findingLine, findingsIn } from "../specs/findings.js";
import { readSpecFile, type SpecFile } from "../specs/spec-file.js";
import { storeFiles } from "../specs/store-files.js";
import { plainLogger } from "../terminal/plain-logger.js";
import { note, printJson } from "../terminal/print.js";
import { withRuntime } from "../with-runtime.js";

interface RunOptions extends InputOptions, OutputOptions {
  knowledge?: string[];
  dataset?: string[];
  approve?: boolean;
  quiet?: boolean;
}

export async function run(path: string, message: string | undefined, options: RunOptions): Promise<number> {
  const settings = readSettings(process.env, process.cwd());
  const { json_depth } = settings.limits;
  if (statOf(path).isDirectory())
    throw new ChainyardError("invalid_request", `${path} is a folder. Name a spec in it.`);
  const file = readSpecFile(path, json_depth);

  return withRuntime(settings, plainLogger(settings, options), options.knowledge, async (runtime) => {
    const { catalog, resources } = runtime;
    if (options.dataset) await (await import("../read-datasets.js")).readDatasets(runtime, options.dataset);
    const stored = await storeFiles([file], catalog, json_depth);
    const [runnable, findings] = [stored.get(file), findingsIn(stored.keys())];
    for (const finding of findings) note(findingLine(finding));
    if (!runnable) {
      if (options.json) printJson({ error: { code: "invalid_chain", message: `${path} has errors.` }, findings });
      return exitCodes.failed;
    }

    const given = await readInputs(message, options, runnable.chain.inputSchema, json_depth);
    const display = new RunDisplay({ text: !options.json, steps: !options.quiet });
    const interruption = new AbortController();
    const memoryRun = await MemoryRun.start(
      runnable,
      { ...given, onEvent: display.take, signal: interruption.signal },
      resources,
    );
    const outcome = await followRun(memoryRun, display, interruption, options.approve);
    if (options.json) printJson(outcome);
    return conclude(file, outcome, memoryRun.steps);
  });
}

/** Says why the run has no answer, if it has none, and gives the exit code. */
function conclude(file: SpecFile, { status, error, waiting_for }: Run, steps: Step[]): number {
  if (status === "cancelled") return exitCodes.interrupted;
  if (status === "waiting") {
    for (const { type, path, message } of waiting_for ?? [])
      note(`${path} waits for ${type === "ask" ? "a reply" : "an approval"}: ${message}`);
    note("There is no terminal to ask at, so the run ends here. Run it in one, or add --approve.");
    return exitCodes.waiting;
  }
  if (!error) return exitCodes.done;

  // A step inside a ref has no place in this file, so the nearest one around it stands for it.
  const around = steps.findLast(
    ({ path, pointer }) => pointer !== undefined && `${error.path}/`.startsWith(`${path}/`),
  );
  const advice =
    error.code === "not_found"
      ? " A run with no server has only the bases that --knowledge gives, and the data sets that --dataset does."
      : "";
  note(
    findingLine(findingAt(file, { path: around?.pointer ?? "", code: error.code, message: error.message + advice })),
  );
  return exitCodes.failed;
}
