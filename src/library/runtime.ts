import type { Logger } from "pino";
import type { Case } from "../../schemas/dataset.js";
import type { Settings } from "../../schemas/settings.js";
import { ChainyardError } from "../base/errors.js";
import type { Resources } from "../chains/engine/resources.js";
import type { Models } from "../connectors/models/model.js";
import { openModels } from "../connectors/models/open-models.js";
import { casesInMemory, type FindCases } from "../service/examples/case-list.js";
import { Examples } from "../service/examples/examples.js";
import { type Connectors, closeConnectors, openConnectors } from "../service/open-connectors.js";
import { MemoryCatalog } from "./memory-catalog.js";

/** All that checks and runs chains where there is no store. */
export interface Runtime {
  catalog: MemoryCatalog;
  resources: Resources & Pick<Connectors, "documents">;
  /** The data sets that examples are taken from, by name. Each stands for every version. */
  datasets: Map<string, readonly Case[]>;
  close(): Promise<void>;
}

const noKnowledge: Resources["knowledge"] = {
  search: () =>
    Promise.reject(new ChainyardError("not_found", "There is no knowledge base here, since there is no store.")),
};

/** `standIns` take the place of the configured models, and of the knowledge bases that are missing. */
export function openRuntime(
  settings: Settings,
  log: Logger,
  standIns: { models?: Models; knowledge?: Resources["knowledge"] } = {},
): Runtime {
  const connectors = openConnectors(settings, standIns.models ?? openModels(settings, log));
  const datasets = new Map<string, readonly Case[]>();
  const findCases: FindCases = async (_, ref) => {
    const cases = datasets.get(ref.split("@")[0] ?? ref);
    return cases && casesInMemory(cases);
  };
  const examples = new Examples(findCases, connectors.models, settings);
  return {
    datasets,
    catalog: new MemoryCatalog(settings, connectors),
    resources: { ...connectors, limits: settings.limits, knowledge: standIns.knowledge ?? noKnowledge, examples },
    close: () => examples.close().then(() => closeConnectors(connectors)),
  };
}
