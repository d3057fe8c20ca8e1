import { LRUCache } from "lru-cache";
import type { Settings } from "../../../schemas/settings.js";
import { untilAborted } from "../../base/bounded/until-aborted.js";
import { digestOfValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import type { ExampleSearch, FoundExample } from "../../chains/engine/resources.js";
import type { ModelCaller, Models } from "../../connectors/models/model.js";
import { sourceOf } from "../knowledge/check-vectors.js";
import { casesInMemory, type FindCases } from "./case-list.js";
import type { CaseIndex } from "./index-cases.js";

const mostBytes = 256 * 1024 * 1024;

/** Finds the cases most like an input. A list of cases is indexed in memory when it is first searched. */
export class Examples {
  readonly #indexes = new LRUCache<string, CaseIndex>({
    max: 1000,
    maxSize: mostBytes,
    // One that is too large for the cache would be built again for every search.
    sizeCalculation: ({ index }) => Math.min(index.bytes + 1, mostBytes / 2),
  });
  readonly #building = new Map<string, Promise<CaseIndex>>();
  readonly #stop = new AbortController();

  constructor(
    private readonly findCases: FindCases,
    private readonly models: Pick<Models, "embedder">,
    private readonly settings: Pick<Settings, "models" | "default_embedding_model">,
  ) {}

  async search(
    namespace: string,
    search: ExampleSearch,
    signal: AbortSignal,
    caller?: ModelCaller,
  ): Promise<FoundExample[]> {
    const [{ indexCases }, { findExamples }] = await Promise.all([
      import("./index-cases.js"),
      import("./find-examples.js"),
    ]);
    const { among, inputs } = search;
    const list = typeof among === "string" ? await this.findCases(namespace, among) : casesInMemory(among);
    if (!list)
      throw new ChainyardError("not_found", `The examples' data set "${among}" is not there, or has been deleted.`);

    const { settings } = this;
    const name = settings.default_embedding_model === "none" ? undefined : settings.default_embedding_model;
    const model = name === undefined ? undefined : this.models.embedder(name);
    const kind = digestOfValue([name && sourceOf({ settings }, name), ...inputs.keys()]).slice(0, 32);
    const building = this.#indexOf(`${list.key} ${kind}`, () =>
      indexCases(list, inputs, model && { model, kind }, this.#stop.signal),
    );
    return findExamples(list, await untilAborted(building, signal), search, model, signal, caller);
  }

  async close(): Promise<void> {
    this.#stop.abort(new ChainyardError("interrupted", "The service is shutting down."));
    await Promise.allSettled(this.#building.values());
  }

  /** Runs share the building of an index, and it goes on when they end. */
  async #indexOf(key: string, build: () => Promise<CaseIndex>): Promise<CaseIndex> {
    const known = this.#indexes.get(key) ?? this.#building.get(key);
    if (known) return known;
    const building = build().finally(() => this.#building.delete(key));
    this.#building.set(key, building);
    const built = await building;
    this.#indexes.set(key, built);
    return built;
  }
}
