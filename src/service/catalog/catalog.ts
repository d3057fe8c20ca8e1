import type { AliasRequest, ChainSummary, CheckResult, Derived, StoredChain } from "../../../schemas/chain.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { parseChainRef } from "../../../schemas/names.js";
import { type Page, type PageQuery, pageOf, type SearchQuery } from "../../../schemas/page.js";
import { mapChildren } from "../../../schemas/spec.js";
import { digestOf, sortedKeys } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { summaryOf } from "../../base/text/zod-faults.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { searchPage } from "../search-page.js";
import type { ChainStore, VersionKey, VersionRow } from "../store/chains.js";
import { breakingChanges } from "./breaking-changes.js";
import { movesOf, versionFor } from "./canary.js";
import { type Compiler, invalidChain } from "./compiler.js";
import { type Precondition, requirePrecondition } from "./precondition.js";

/** A chain that is ready to run: a stored version, or an inline spec with its refs pinned. */
export interface Runnable {
  chain: CheckedChain;
  stored?: VersionKey;
  spec?: Values;
}

/** The stored chains, with their versions and aliases. */
export class Catalog {
  constructor(
    private readonly chains: ChainStore,
    private readonly compiler: Compiler,
  ) {}

  check(namespace: string, given: Values): Promise<CheckResult> {
    return checkResultOf(this.compiler, namespace, given);
  }

  /** Stores a new version, unless the latest is the same. */
  async put(
    namespace: string,
    name: string,
    given: Values,
    precondition: Precondition = {},
  ): Promise<{ chain: StoredChain; created: boolean }> {
    const { spec, pins } = await this.compiler.pin(namespace, given);
    const verdict = await this.compiler.check(namespace, spec, pins);
    if (!verdict.chain) throw invalidChain(verdict.errors);
    const digest = `sha256:${digestOf(toJson(withFieldsInOrder(spec)))}`;
    const texts = { spec: toJson(spec), summary: toJson(derivedOf(spec, verdict.chain)) };
    for (;;) {
      const last = await this.chains.last(namespace, name);
      if (last?.digest === digest)
        return { chain: await this.get(namespace, `${name}@${last.version}`), created: false };
      requirePrecondition(name, last, precondition);
      const row = { name, version: (last?.version ?? 0) + 1, digest, created_at: Date.now(), ...texts };
      if (await this.chains.add(namespace, row, pins)) return { chain: { ...summaryOfRow(row), spec }, created: true };
    }
  }

  async get(namespace: string, ref: string): Promise<StoredChain> {
    const key = await this.resolve(namespace, ref);
    const [row, aliases] = await Promise.all([
      this.chains.version(namespace, key),
      this.chains.aliases(namespace, key.name),
    ]);
    if (!row) throw noSuchChain(ref);
    const chain: StoredChain = { ...summaryOfRow(row), spec: fromJson(row.spec) };
    for (const [alias, { version, canary }] of aliases) {
      chain.aliases = { ...chain.aliases, [alias]: version };
      if (canary) chain.canaries = { ...chain.canaries, [alias]: canary };
    }
    return chain;
  }

  /** Each chain's latest version. */
  list(namespace: string, query: SearchQuery): Promise<Page<ChainSummary>> {
    return searchPage(
      {
        read: (page: PageQuery) => this.chains.latestVersions(namespace, page),
        cursorOf: (row) => row.change_id,
        itemOf: (row) => summaryOfRow(row),
        textsOf: ({ name, description }) => [name, description],
      },
      query,
    );
  }

  async versions(namespace: string, name: string, { limit, cursor }: PageQuery): Promise<Page<ChainSummary>> {
    await this.resolve(namespace, name);
    const rows = await this.chains.versions(namespace, name, limit, cursor === undefined ? undefined : Number(cursor));
    return pageOf(rows, (row) => row.version, summaryOfRow);
  }

  async remove(namespace: string, name: string): Promise<void> {
    if (!(await this.chains.remove(namespace, name))) throw noSuchChain(name);
  }

  async setAlias(namespace: string, name: string, alias: string, { force, ...target }: AliasRequest): Promise<void> {
    const { version, canary } = target;
    if (canary?.version === version) {
      const message = `/canary/version is ${version}, as /version is. Name another version, or leave the canary out.`;
      throw new ChainyardError("invalid_request", message);
    }
    const get = (at: number) => this.get(namespace, `${name}@${at}`);
    for (;;) {
      for (const at of canary ? [version, canary.version] : [version]) await get(at);
      const before = await this.chains.alias(namespace, name, alias);
      for (const [from, to] of force ? [] : movesOf(before, target)) {
        const errors = breakingChanges(await get(from), await get(to));
        if (errors.length === 0) continue;
        const message = `Version ${to} would break callers of version ${from}. ${summaryOf(errors)} Set force to move the alias anyway.`;
        throw new ChainyardError("breaking_change", message, { errors });
      }
      if (await this.chains.moveAlias(namespace, alias, before?.version, { name, ...target })) return;
    }
  }

  async removeAlias(namespace: string, name: string, alias: string): Promise<void> {
    if (!(await this.chains.removeAlias(namespace, name, alias))) throw noSuchChain(`${name}@${alias}`);
  }

  /** The chain that a ref stands for now, or that a spec describes. */
  async runnable(namespace: string, target: string | Values): Promise<Runnable> {
    if (typeof target === "string") return this.reopen(namespace, { stored: await this.resolve(namespace, target) });
    const { spec, pins } = await this.compiler.pin(namespace, target);
    return { spec, chain: await this.compiler.inline(namespace, spec, pins) };
  }

  /** As `runnable`, for a caller's own run, which alone may go to an alias's canary. `subject` is its user or conversation. */
  async route(namespace: string, target: string | Values, subject: string | undefined): Promise<Runnable> {
    if (typeof target !== "string") return this.runnable(namespace, target);
    const { name, at } = parseChainRef(target);
    if (typeof at !== "string") return this.runnable(namespace, target);
    const alias = await this.chains.alias(namespace, name, at);
    if (!alias) throw noSuchChain(target);
    return this.reopen(namespace, { stored: { name, version: versionFor(name, alias, subject) } });
  }

  /** The chain of an earlier run, even if it has been deleted since. */
  async reopen(namespace: string, { stored, spec = {} }: Omit<Runnable, "chain">): Promise<Runnable> {
    if (stored) return { stored, chain: await this.compiler.version(namespace, stored) };
    return { spec, chain: await this.compiler.inline(namespace, spec) };
  }

  /** The spec of a version that something is pinned to, even if it has been deleted since. */
  async pinnedSpec(namespace: string, ref: string): Promise<Values> {
    const { name, at } = parseChainRef(ref);
    const row = await this.chains.version(namespace, { name, version: Number(at) });
    if (!row) throw noSuchChain(ref);
    return fromJson(row.spec);
  }

  private async resolve(namespace: string, ref: string): Promise<VersionKey> {
    const { name, at } = parseChainRef(ref);
    const version = await this.chains.resolve(namespace, name, at);
    if (version === undefined) throw noSuchChain(ref);
    return { name, version };
  }
}

export async function checkResultOf(compiler: Compiler, namespace: string, given: Values): Promise<CheckResult> {
  const { spec, pins } = await compiler.pin(namespace, given);
  const verdict = await compiler.check(namespace, spec, pins);
  if (!verdict.chain) return { valid: false, errors: verdict.errors, warnings: verdict.warnings };
  const { type, description, ...derived } = derivedOf(spec, verdict.chain);
  return { valid: true, errors: [], ...derived };
}

function noSuchChain(ref: string): ChainyardError {
  return new ChainyardError("not_found", `There is no chain "${ref}" in this namespace.`);
}

function derivedOf(spec: Values, chain: CheckedChain): Derived {
  return {
    type: String(spec.type),
    description: chain.description,
    input_schema: chain.inputSchema,
    output_schema: chain.outputSchema,
    max_model_calls: chain.maxModelCalls,
    warnings: chain.warnings,
  };
}

function summaryOfRow({ name, version, digest, summary, created_at }: VersionRow): ChainSummary {
  const derived: Derived = fromJson(summary);
  return { name, version, digest, ...derived, created_at: new Date(created_at).toISOString() };
}

/** The order of a chain's own fields means nothing. Inside them it does: labels and outputs are shown in theirs. */
function withFieldsInOrder(spec: Values): Values {
  return sortedKeys(mapChildren(spec, "", withFieldsInOrder));
}
