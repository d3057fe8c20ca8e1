import { nameSchema } from "../../schemas/names.js";
import type { Run } from "../../schemas/run.js";
import { ChainyardError } from "../../src/base/errors.js";
import type { Services } from "../../src/service/open-services.js";
import { patientClient } from "../../src/service/runs/client.js";
import { findDocuments, sendDocuments } from "../documents.js";
import { exitCodes, type OutputOptions } from "../perform.js";
import { required, splitPair } from "../read-arguments.js";
import { statOf } from "../read-file.js";
import { readSettings } from "../read-settings.js";
import { followRun } from "../run/follow-run.js";
import { type InputOptions, readInputs } from "../run/read-inputs.js";
import { RunDisplay } from "../run/run-display.js";
import { findingAt, findingLine, findingsIn } from "../specs/findings.js";
import { readSpecFile, type SpecFile } from "../specs/spec-file.js";
import { localNamespace as namespace, storeFiles } from "../specs/store-files.js";
import { plainLogger } from "../terminal/plain-logger.js";
import { note, printJson } from "../terminal/print.js";
import { withScratchServices } from "../with-scratch-services.js";

interface RunOptions extends InputOptions, OutputOptions {
  knowledge?: string[];
  approve?: boolean;
  quiet?: boolean;
}

export async function run(path: string, message: string | undefined, options: RunOptions): Promise<number> {
  const settings = readSettings(process.env, process.cwd());
  const { json_depth } = settings.limits;
  if (statOf(path).isDirectory())
    throw new ChainyardError("invalid_request", `${path} is a folder. Name a spec in it.`);
  const file = readSpecFile(path, json_depth);

  return withScratchServices(settings, plainLogger(settings, options), async (services) => {
    const stored = await storeFiles([file], services.catalog, json_depth);
    const [chain, findings] = [stored.get(file), findingsIn(stored.keys())];
    for (const finding of findings) note(findingLine(finding));
    if (!chain) {
      if (options.json) printJson({ error: { code: "invalid_chain", message: `${path} has errors.` }, findings });
      return exitCodes.failed;
    }

    const given = await readInputs(message, options, chain.input_schema, json_depth);
    await services.start();
    for (const pair of options.knowledge ?? []) await fillKnowledge(services, ...splitPair(pair, "--knowledge"));
    const started = await services.runs.start(
      { ...given, namespace, chain: `${chain.name}@${chain.version}`, response_mode: "streaming" },
      patientClient,
    );
    const display = new RunDisplay({ text: !options.json, steps: !options.quiet });
    const outcome = await followRun(services.runs, started, display, options.approve);
    if (options.json) printJson(outcome);
    return conclude(services, file, outcome);
  });
}

async function fillKnowledge({ knowledge }: Services, name: string, path: string): Promise<void> {
  await knowledge.putBase(namespace, required(nameSchema, name, "The knowledge base's name"), {});
  const { signal } = new AbortController();
  await sendDocuments(findDocuments(path), async (id, bytes) => {
    const { document } = await knowledge.putDocument(namespace, name, { id, bytes, contentType: undefined }, signal);
    return { status: "stored", warnings: document.warnings };
  });
}

/** Says why the run has no answer, if it has none, and gives the exit code. */
async function conclude({ runs }: Services, file: SpecFile, { id, status, error, waiting_for }: Run): Promise<number> {
  if (status === "cancelled") return exitCodes.interrupted;
  if (status === "waiting") {
    for (const { path, message } of waiting_for ?? []) note(`${path} waits for an approval: ${message}`);
    note("There is no terminal to ask at, so the run ends here. Run it in one, or add --approve.");
    return exitCodes.waiting;
  }
  if (!error) return exitCodes.done;

  // A step inside a ref has no place in this file, so the nearest one around it stands for it.
  const { data: steps } = await runs.steps(namespace, id, { limit: Number.MAX_SAFE_INTEGER });
  const around = steps.findLast(
    ({ path, pointer }) => pointer !== undefined && `${error.path}/`.startsWith(`${path}/`),
  );
  const advice = error.code === "not_found" ? " A run with no server has only the bases that --knowledge gives." : "";
  note(
    findingLine(findingAt(file, { path: around?.pointer ?? "", code: error.code, message: error.message + advice })),
  );
  return exitCodes.failed;
}
