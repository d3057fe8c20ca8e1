import type { GivenFile, RunFile } from "../../../schemas/file.js";
import { pointerTo, type Values } from "../../../schemas/json.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { filePartOf } from "../../chains/engine/files.js";
import type { Exchange } from "../../chains/engine/history.js";
import { isFileSchema, someFiles } from "../../chains/json-schema/file-type.js";
import { itemSchema } from "../../chains/json-schema/keywords.js";
import { accepts, textFor } from "../../connectors/models/policy/with-files.js";
import { FileIntake, type FileOwner } from "./file-intake.js";
import { type FileDeps, RunFiles } from "./run-files.js";

/** A program may give the bytes in place of their base64. */
export type GivenFiles = readonly (GivenFile | (Omit<GivenFile, "data"> & { data: Uint8Array }))[];

export type GivenExchange = Omit<Exchange, "files"> & { files?: GivenFiles };

/** The parts of a request that may have files. */
export interface GivenParts {
  inputs?: Values;
  /** The files of its message. */
  files?: GivenFiles;
  uploaded?: GivenFiles;
  history?: [thread: string, exchanges: readonly GivenExchange[]][];
  /** What an earlier conversation remembered. */
  state?: Values;
}

export interface AdmittedParts {
  inputs: Values | undefined;
  files?: RunFile[];
  history: [thread: string, exchanges: readonly Exchange[]][] | undefined;
  intake?: FileIntake;
}

/** The parts as they are, where `admitFiles` would have nothing to do. */
export function withoutFiles(
  { inputs, files, uploaded, history }: GivenParts,
  chain: CheckedChain,
): AdmittedParts | undefined {
  const inHistory = history?.some(([, exchanges]) => exchanges.some((exchange) => exchange.files));
  // No exchange has files, which are all that the two types differ in.
  return chain.files.takesFiles || files?.length || uploaded || inHistory
    ? undefined
    : { inputs, history: history as AdmittedParts["history"] };
}

/**
 * The parts with their files as runs have them. It refuses a file that is not there, is broken, or that no step could
 * use. `trusted` skips that last check, for a run that makes no call.
 */
export async function admitFiles(
  deps: FileDeps,
  owner: FileOwner,
  given: GivenParts,
  chain: CheckedChain,
  { defaultModel, trusted }: { defaultModel?: string; trusted?: boolean } = {},
): Promise<AdmittedParts> {
  const intake = new FileIntake(deps, owner);
  const inputs = new Map(Object.entries(given.inputs ?? {}));
  const inInputs: RunFile[] = [];
  for (const name of chain.files.takesFiles ? chain.inputNames.filter((name) => inputs.has(name)) : []) {
    const schema = chain.requirements.get(name)?.schema ?? {};
    const [value, found] = await intake.takeIn(inputs.get(name), schema, pointerTo("/inputs", name));
    inputs.set(name, value);
    inInputs.push(...found);
  }
  const [, files] = await intake.takeIn([...(given.files ?? []), ...(given.uploaded ?? [])], someFiles, "/files");
  const open = files.length > 0 ? openFileInput(chain, inputs, files) : undefined;
  if (open) inputs.set(...open);

  const history: NonNullable<AdmittedParts["history"]> = [];
  for (const [thread, exchanges] of given.history ?? []) {
    const taken: Exchange[] = [];
    const firstSeen = exchanges.length - (chain.windows.get(thread) ?? 0);
    for (const [index, { files: earlier, ...exchange }] of exchanges.entries()) {
      const [, found] = await intake.takeIn(index >= firstSeen ? earlier : [], someFiles, `/history/${index}/files`);
      taken.push(found.length > 0 ? { ...exchange, files: found } : exchange);
    }
    history.push([thread, taken]);
  }
  if (chain.files.takesFiles) await intake.takeIn(given.state, {}, "/state");

  if (!trusted) {
    const { attachedTo, models, reads } = chain.files;
    const check = usableCheck(deps, new RunFiles(deps, owner.namespace, intake.admitted), defaultModel);
    for (const file of open ? [...inInputs, ...files] : inInputs) await check(file, attachedTo, reads);
    for (const file of files) await check(file, models, false);
  }
  return {
    inputs: Object.fromEntries(inputs),
    files: files.length > 0 ? files : undefined,
    history: given.history && history,
    intake,
  };
}

/** A message's files also go to the chain's one file input that was not given, since some protocols have no inputs. */
function openFileInput(
  { inputNames, requirements }: CheckedChain,
  given: ReadonlyMap<string, unknown>,
  files: RunFile[],
): [name: string, value: RunFile | RunFile[]] | undefined {
  const open = inputNames
    .filter((name) => !given.has(name))
    .map((name) => ({ name, schema: requirements.get(name)?.schema ?? {} }))
    .filter(({ schema }) => isFileSchema(schema) || isFileSchema(itemSchema(schema)));
  const [only] = open;
  if (!only || open.length > 1) return undefined;
  const [first] = files;
  if (first && files.length === 1 && isFileSchema(only.schema)) return [only.name, first];
  return only.schema.items ? [only.name, files] : undefined;
}

/** A file is usable if one of the models takes it as it is, or if it has text. */
function usableCheck({ resources }: FileDeps, contents: RunFiles, defaultModel: string | undefined) {
  // The reader has limits of its own.
  const options = { signal: new AbortController().signal, readText: contents.readText };
  return async (file: RunFile, names: ReadonlySet<string | undefined>, isRead: boolean): Promise<void> => {
    const models = Array.from(names, (name) => resources.models.resolve(name ?? defaultModel));
    if (models.some((model) => accepts(model, file))) return;
    if (models[0]) await textFor(models[0], filePartOf(file), options);
    else if (isRead) await contents.readText(filePartOf(file), options.signal);
  };
}
