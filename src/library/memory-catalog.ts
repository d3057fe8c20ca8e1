import type { CheckResult } from "../../schemas/chain.js";
import type { Values } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import type { Settings } from "../../schemas/settings.js";
import { checkResultOf, type Runnable } from "../service/catalog/catalog.js";
import { Compiler, type SpecSource } from "../service/catalog/compiler.js";
import type { Connectors } from "../service/open-connectors.js";
import { localNamespace } from "./memory-run.js";

/** Chains by name, for refs where there is no store. They meet the very check that a server makes. */
export class MemoryCatalog {
  /** Each name's versions, as pinned specs in JSON. */
  private readonly versions = new Map<string, string[]>();
  private readonly compiler: Compiler;

  constructor(settings: Settings, { models, mcp }: Connectors) {
    const source: SpecSource = {
      resolve: async (_, name, at) => {
        const latest = this.versions.get(name)?.length ?? 0;
        const version = at ?? latest;
        return typeof version === "number" && version >= 1 && version <= latest ? version : undefined;
      },
      // A data set is whatever the run is given under its name, so any version passes the check.
      datasetVersion: async (_, __, version) => version ?? 1,
      version: async (_, { name, version }) => {
        const spec = this.versions.get(name)?.[version - 1];
        return spec === undefined ? undefined : { spec };
      },
    };
    this.compiler = new Compiler(source, { settings, models: models.names }, mcp);
  }

  async check(given: Values): Promise<CheckResult> {
    return checkResultOf(this.compiler, localNamespace, given);
  }

  /** Rejects with `invalid_chain` where the spec fails the check. */
  async runnable(given: Values): Promise<Required<Pick<Runnable, "chain" | "spec">>> {
    const { spec, pins } = await this.compiler.pin(localNamespace, given);
    return { spec, chain: await this.compiler.inline(localNamespace, spec, pins) };
  }

  /** Adds the next version of a name. */
  async put(name: string, given: Values): Promise<Required<Runnable>> {
    const runnable = await this.runnable(given);
    const versions = [...(this.versions.get(name) ?? []), toJson(runnable.spec)];
    this.versions.set(name, versions);
    return { ...runnable, stored: { name, version: versions.length } };
  }
}
