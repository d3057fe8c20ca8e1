import { LRUCache } from "lru-cache";
import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { parseChainRef } from "../../../schemas/names.js";
import { largeJson } from "../../base/bounded/json-size.js";
import { suspendable } from "../../base/bounded/suspension.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { ChainyardError, type Fault, hasCode } from "../../base/errors.js";
import { summaryOf } from "../../base/text/zod-faults.js";
import type { CheckedChain, Environment } from "../../chains/compiler/chain.js";
import { checkSpec, type Verdict } from "../../chains/compiler/check-spec.js";
import { withChosenOperations } from "../../chains/kinds/api/chosen-operations.js";
import { kinds } from "../../chains/kinds/kinds.js";
import { serversOf } from "../../chains/kinds/orchestrator/tools.js";
import type { McpClients } from "../../connectors/mcp/mcp-clients.js";
import type { ChainStore, VersionKey } from "../store/chains.js";
import { withMcpTools } from "./mcp-tools.js";
import { mapRefs, pinDatasets, refsIn } from "./refs.js";

const MiB = 1024 * 1024;

export function invalidChain(errors: Fault[], lead = ""): ChainyardError {
  return new ChainyardError("invalid_chain", lead + summaryOf(errors), { errors });
}

/** Where refs lead. A version's spec is JSON. */
export interface SpecSource extends Pick<ChainStore, "resolve"> {
  version(namespace: string, key: VersionKey): Promise<{ spec: string } | undefined>;
  /** The version of a data set, by default its latest, if there is one. */
  datasetVersion(namespace: string, name: string, version: number | undefined): Promise<number | undefined>;
}

/** Turns specs into chains. It loads what a spec refers to first, and keeps what it has compiled. */
export class Compiler {
  // A size is a spec's length as JSON. Inline specs may never repeat, so they get a small cache of their own.
  private readonly stored = new LRUCache<string, CheckedChain>({ max: 5000, maxSize: 16 * MiB });
  private readonly inlined = new LRUCache<string, CheckedChain>({ max: 200, maxSize: 4 * MiB });
  private readonly loading = new Map<string, Promise<CheckedChain>>();

  constructor(
    private readonly chains: SpecSource,
    private readonly known: Pick<Environment, "settings" | "models">,
    private readonly mcp: Pick<McpClients, "listTools">,
  ) {}

  /**
   * The spec as it is stored: with only its chosen operations, with its MCP servers' tools, and each ref and data set
   * naming the version that it stands for now. A ref that stands for none is left.
   */
  async pin(namespace: string, given: Values): Promise<{ spec: Values; pins: VersionKey[] }> {
    const spec = await withMcpTools(
      withChosenOperations(given, this.known.settings.limits),
      serversOf({ ...this.known, namespace }),
      this.mcp,
    );
    const { spec_bytes } = this.known.settings.limits;
    const bytes = Buffer.byteLength(toJson(spec));
    const giveWay = () => (bytes > largeJson ? yieldIfDue(given) : undefined);
    if (bytes > spec_bytes) {
      throw new ChainyardError(
        "too_large",
        `The spec is over limits.spec_bytes (${spec_bytes} bytes). Store parts of it, and use refs.`,
      );
    }
    await giveWay();
    const pinned = new Map<string, string>();
    const pins = new Map<string, VersionKey>();
    for (const ref of refsIn(spec)) {
      const { name, at } = parseChainRef(ref);
      const version = await this.chains.resolve(namespace, name, at);
      if (version === undefined) continue;
      pinned.set(ref, `${name}@${version}`);
      pins.set(`${name}@${version}`, { name, version });
    }
    await giveWay();
    const withDatasets = await pinDatasets(spec, (name, at) => this.chains.datasetVersion(namespace, name, at));
    await giveWay();
    return { spec: mapRefs(withDatasets, (ref) => pinned.get(ref) ?? ref), pins: [...pins.values()] };
  }

  /** Checks a pinned spec, whose refs may name only these versions. */
  async check(namespace: string, spec: Values, pins: VersionKey[]): Promise<Verdict> {
    const loaded = new Map<string, CheckedChain | string>();
    for (const pin of pins) {
      const chain = await this.version(namespace, pin).catch((error: unknown) => {
        if (hasCode(error, "invalid_chain") || hasCode(error, "not_found"))
          return `which cannot be used: ${error.message}`;
        throw error;
      });
      loaded.set(`${pin.name}@${pin.version}`, chain);
    }
    const pinned = (ref: string) => loaded.get(ref) ?? "which is not stored in this namespace. Store it first.";
    return suspendable(() => checkSpec(spec, kinds, { ...this.known, namespace, pinned }));
  }

  /** A stored version, which is checked and compiled once. */
  async version(namespace: string, key: VersionKey): Promise<CheckedChain> {
    const id = `${namespace}/${key.name}@${key.version}`;
    const known = this.stored.get(id) ?? this.loading.get(id);
    if (known) return known;
    const loading = this.load(namespace, key, id).finally(() => this.loading.delete(id));
    this.loading.set(id, loading);
    return loading;
  }

  /** A pinned spec that is not stored. It is kept too, since a caller tends to send the same one again. */
  async inline(namespace: string, spec: Values, pins = pinsIn(spec)): Promise<CheckedChain> {
    const id = `${namespace} ${pins.length} ${toJson(spec)}`;
    const known = this.inlined.get(id);
    if (known) return known;
    const chain = chainOf(await this.check(namespace, spec, pins));
    this.inlined.set(id, chain, { size: id.length });
    return chain;
  }

  private async load(namespace: string, key: VersionKey, id: string): Promise<CheckedChain> {
    const title = `${key.name}@${key.version}`;
    const row = await this.chains.version(namespace, key);
    if (!row) throw new ChainyardError("not_found", `The chain ${title} has been deleted.`);
    const spec: Values = fromJson(row.spec);
    const verdict = await this.check(namespace, spec, pinsIn(spec));
    const chain = chainOf(verdict, `${title} no longer passes its check under this service's settings. `);
    this.stored.set(id, chain, { size: row.spec.length });
    return chain;
  }
}

function chainOf({ chain, errors }: Verdict, lead = ""): CheckedChain {
  if (!chain) throw invalidChain(errors, lead);
  return chain;
}

function pinsIn(pinnedSpec: Values): VersionKey[] {
  return refsIn(pinnedSpec)
    .map(parseChainRef)
    .map(({ name, at }) => ({ name, version: Number(at) }));
}
