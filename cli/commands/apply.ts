import { chainSchema } from "../../schemas/chain.js";
import { valuesSchema } from "../../schemas/json.js";
import { aliasSchema } from "../../schemas/names.js";
import { ChainyardError } from "../../src/base/errors.js";
import { exitCodes } from "../perform.js";
import { mostDepth, required } from "../read-arguments.js";
import { Remote, type RemoteOptions } from "../remote.js";
import { findingLine, findingsIn, hasErrors } from "../specs/findings.js";
import { type Change, planChanges } from "../specs/plan-changes.js";
import { checkNames, expandPaths, readSpecFile, type SpecFile } from "../specs/spec-file.js";
import { counted, note, printJson, say } from "../terminal/print.js";

interface ApplyOptions extends RemoteOptions {
  dryRun?: boolean;
  alias?: string;
  canary?: number;
  force?: boolean;
}

interface Applied {
  file: string;
  name: string;
  status: Change["status"];
  /** A dry run knows it only for a chain that is unchanged. */
  version?: number;
  /** The percent of the alias's runs that it gets, where it has become a canary. */
  canary?: number;
}

export async function apply(paths: string[], options: ApplyOptions): Promise<number> {
  const { dryRun = false, canary, force, json } = options;
  if (canary !== undefined && options.alias === undefined)
    throw new ChainyardError("invalid_request", "--canary needs --alias, whose runs it takes a share of.");
  const remote = new Remote(options);
  const alias = options.alias === undefined ? undefined : required(aliasSchema, options.alias, "The alias");
  const files = expandPaths(paths).map((path) => readSpecFile(path, mostDepth));
  checkNames(files, "error");
  const plan = await planChanges(files, remote, force ? undefined : alias);
  const findings = findingsIn(files);
  const valid = !hasErrors(findings);
  if (!json) for (const finding of findings) note(findingLine(finding));

  const chains: Applied[] = [];
  for (const [file, change] of valid ? plan : []) {
    const applied = dryRun ? foresee(file, change) : await store(file, change, remote, chains);
    chains.push(applied);
    if (!json) say(`${applied.status.padEnd(9)} ${file.name}${applied.version ? `@${applied.version}` : ""}`);
  }
  // Callers move over only once every chain is there.
  for (const applied of alias === undefined || dryRun ? [] : chains) {
    const { name, version } = applied;
    const main = canary === undefined ? undefined : await remote.find(chainSchema, `/v1/chains/${name}@${alias}`);
    const isCanary = main !== undefined && main.version !== version;
    const target = isCanary ? { version: main.version, canary: { version, percent: canary } } : { version };
    await remote.send(valuesSchema, "PUT", `/v1/chains/${name}/aliases/${alias}`, { ...target, force });
    if (!isCanary) continue;
    applied.canary = canary;
    if (!json) say(`${name}@${alias} stays at version ${main.version}, and sends ${canary}% to version ${version}.`);
  }

  if (json) printJson({ valid, dry_run: dryRun, alias, chains, findings });
  else if (!valid) note("Nothing was stored.");
  else if (dryRun) say("This was a dry run: nothing was stored.");
  else if (alias !== undefined) say(`The alias ${alias} points at ${counted(chains.length, "chain")}.`);
  return valid ? exitCodes.done : exitCodes.failed;
}

function foresee({ path, name }: SpecFile, { status, latest }: Change): Applied {
  return { file: path, name, status, version: status === "unchanged" ? latest?.version : undefined };
}

async function store(file: SpecFile, { latest }: Change, remote: Remote, earlier: Applied[]): Promise<Applied> {
  const { path, name, spec } = file;
  const { version } = await remote.send(chainSchema, "PUT", `/v1/chains/${name}`, spec).catch((error: unknown) => {
    if (!(error instanceof ChainyardError)) throw error;
    const progress = `${counted(earlier.length, "chain")} had been applied, and no alias was moved.`;
    throw new ChainyardError(error.code, `${path}: ${error.message} ${progress}`, error.details);
  });
  const status = version === latest?.version ? "unchanged" : latest ? "updated" : "created";
  return { file: path, name, status, version };
}
