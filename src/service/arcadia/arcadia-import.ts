import { setImmediate as nextTurn } from "node:timers/promises";
import type { ArcadiaImport } from "../../../schemas/arcadia.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Limits } from "../../../schemas/limits.js";
import { ChainyardError, type Fault } from "../../base/errors.js";
import type { Catalog } from "../catalog/catalog.js";
import type { Knowledge } from "../knowledge/knowledge.js";
import { rememberedObjects, rememberObject } from "../store/arcadia-objects.js";
import type { Database, Statement } from "../store/database.js";
import { findBase } from "../store/knowledge/bases.js";
import { type ConvertedChain, convertChain, type Source } from "./convert-chain.js";
import { faultAt, kindOf, type Manifest, refusedImport } from "./manifest.js";
import { type ImportPlan, planImport, type Remembered } from "./plan-import.js";
import { readManifests } from "./read-manifests.js";

/** Stores Arcadia's manifests as chains. `namespaceFor` gives the namespace for one that a manifest names, or refuses. */
export type ImportArcadia = (text: string, namespaceFor: (named?: string) => string) => Promise<ArcadiaImport>;

export interface ImportDeps {
  database: Database;
  catalog: Catalog;
  knowledge: Knowledge;
  limits: Limits;
  /** The names of the models, or nothing while any name is allowed. */
  models: readonly string[] | undefined;
}

/** One namespace's share of an import, converted and checked. */
interface Batch extends ImportPlan {
  namespace: string;
  chains: (ConvertedChain & { source: Source })[];
}

/** Many applications may share one prompt, so the chains can be far larger than what was sent. */
const mostCharactersOfChains = 32 * 1024 * 1024;

/** Everything is converted and checked before anything is stored. */
export async function importManifests(
  options: ImportDeps,
  ...[text, namespaceFor]: Parameters<ImportArcadia>
): Promise<ArcadiaImport> {
  const { objects, warnings } = readManifests(text, options.limits.json_depth);
  const sent = new Map<string, Manifest[]>();
  for (const object of objects) {
    const namespace = namespaceFor(object.namespace);
    sent.set(namespace, [...(sent.get(namespace) ?? []), object]);
  }
  const room = { characters: mostCharactersOfChains };
  const batches: Batch[] = [];
  for (const [namespace, manifests] of sent) batches.push(await prepare(options, namespace, manifests, room));

  const result: ArcadiaImport = {
    data: [],
    knowledge: [],
    warnings: [{ warnings }, ...batches].flatMap((part) => part.warnings),
  };
  for (const batch of batches) await createBases(options, batch, result);
  for (const batch of batches) await storeChains(options, batch, result);
  return result;
}

async function prepare(
  { database, catalog, models }: ImportDeps,
  namespace: string,
  sent: Manifest[],
  room: { characters: number },
): Promise<Batch> {
  const remembered = (await rememberedObjects(database, namespace)).flatMap((row): Remembered[] => {
    const kind = kindOf(row.kind);
    const edited = row.chain_digest !== row.latest_digest;
    return kind ? [{ kind, name: row.name, spec: fromJson(row.spec), edited }] : [];
  });
  const batch: Batch = { ...planImport(sent, remembered), namespace, chains: [] };
  for (const source of batch.sources) {
    await nextTurn();
    const chain = convertChain(source, { namespace, objects: batch.objects, models });
    room.characters -= toJson(chain).length;
    if (room.characters < 0) {
      const message = `The chains come to more than ${mostCharactersOfChains} characters. Import them in parts.`;
      throw new ChainyardError("too_large", message);
    }
    const { errors, warnings } = await catalog.check(namespace, chain.spec);
    const placed = ({ code, message }: Fault) => faultAt(source, [], code, `becomes a chain in which ${message}`);
    if (errors.length > 0) throw refusedImport("invalid_chain", errors.map(placed));
    batch.chains.push({ ...chain, source, warnings: [...chain.warnings, ...warnings.map(placed)] });
  }
  return batch;
}

/** Creates those that were sent or that a chain searches. One that has documents is left as it is. */
async function createBases({ database, knowledge }: ImportDeps, batch: Batch, result: ArcadiaImport): Promise<void> {
  const { namespace, bases, chains } = batch;
  for (const name of new Set([...bases.keys(), ...chains.flatMap((chain) => chain.knowledge)])) {
    const base = await findBase(database, namespace, name);
    const settings = bases.get(name) ?? {};
    // A base that was created only because a chain searches it takes its settings when its object follows.
    if (!base?.documents) await knowledge.putBase(namespace, name, settings);
    else if (settings.chunk_size !== undefined && settings.chunk_size !== base.chunk_size) {
      const message = `KnowledgeBase "${name}" has documents already, so it keeps its chunk size of ${base.chunk_size}.`;
      result.warnings.push({ path: "", code: "not_carried_over", message });
    }
    if (!base) result.knowledge.push({ namespace, name });
    for (const { source, warnings, knowledge: searched } of chains) {
      if (base?.documents || !searched.includes(name)) continue;
      const complaint = `searches "${name}", which has no documents yet. Send each with PUT /v1/knowledge/${name}/documents/{id}.`;
      warnings.push(faultAt(source, [], "empty_knowledge", complaint));
    }
  }
}

async function storeChains({ database, catalog }: ImportDeps, batch: Batch, result: ArcadiaImport): Promise<void> {
  const { namespace, objects, chains } = batch;
  const remember = ({ kind, name, spec }: Manifest, chain_digest: string | null): Statement =>
    rememberObject(namespace, { kind, name, spec: toJson(spec), chain_digest });

  const options = [...objects.values()].filter(({ kind, pointer }) => pointer !== undefined && kind !== "Application");
  const statements = options.map((part) => remember(part, null));
  for (const { source, spec, warnings } of chains) {
    const { name, version, digest } = (await catalog.put(namespace, source.name, spec)).chain;
    if (source.kind === "Application") statements.push(remember(source, digest));
    result.data.push({ namespace, name, version, warnings });
  }
  await database.commit(statements);
}
