import type { Logger } from "pino";
import type { Settings } from "../../schemas/settings.js";
import { ChainyardError } from "../base/errors.js";
import type { Resources } from "../chains/engine/resources.js";
import type { Models } from "../connectors/models/model.js";
import { openModels } from "../connectors/models/open-models.js";
import { closeConnectors, openConnectors } from "../service/open-connectors.js";
import { MemoryCatalog } from "./memory-catalog.js";

/** All that checks and runs chains where there is no store. */
export interface Runtime {
  catalog: MemoryCatalog;
  resources: Resources;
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
  return {
    catalog: new MemoryCatalog(settings, connectors),
    resources: { ...connectors, limits: settings.limits, knowledge: standIns.knowledge ?? noKnowledge },
    close: () => closeConnectors(connectors),
  };
}
