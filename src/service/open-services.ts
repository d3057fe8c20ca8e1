import type { Logger } from "pino";
import type { Settings } from "../../schemas/settings.js";
import { ChainyardError } from "../base/errors.js";
import type { Resources } from "../chains/engine/resources.js";
import type { Models } from "../connectors/models/model.js";
import { openModels } from "../connectors/models/open-models.js";
import type { ImportArcadia } from "./arcadia/arcadia-import.js";
import { arcadiaImporter } from "./arcadia/arcadia-importer.js";
import { Batches } from "./batches/batches.js";
import { Catalog } from "./catalog/catalog.js";
import { Compiler, type SpecSource } from "./catalog/compiler.js";
import { Conversations } from "./conversations.js";
import { Datasets } from "./datasets/datasets.js";
import { casesInStore } from "./examples/case-list.js";
import { Examples } from "./examples/examples.js";
import { Files } from "./files/files.js";
import { textCache } from "./files/run-files.js";
import { Keys } from "./keys/keys.js";
import { type Knowledge, openKnowledge } from "./knowledge/knowledge.js";
import { closeConnectors, openConnectors } from "./open-connectors.js";
import { Optimizations } from "./optimizations/optimizations.js";
import { abandonRuns } from "./runs/abandon-runs.js";
import { Changes } from "./runs/changes.js";
import { Executor } from "./runs/executor.js";
import type { RunDeps } from "./runs/run-deps.js";
import { RunSweeper } from "./runs/run-sweeper.js";
import { Runs } from "./runs/runs.js";
import { digestOfSettings } from "./runs/set-aside.js";
import { dropOnceDelivered } from "./runs/unstored.js";
import { Watcher } from "./runs/watcher.js";
import { batchCaseStore } from "./store/batch-cases.js";
import { batchStore } from "./store/batches.js";
import { chainStore } from "./store/chains.js";
import { conversationStore } from "./store/conversations.js";
import { datasetStore } from "./store/datasets.js";
import { fileStore } from "./store/files.js";
import { openStore } from "./store/open-store.js";
import { RunQueue } from "./store/run-queue.js";
import { runStore } from "./store/runs.js";
import { usageStore } from "./store/usage.js";
import { webhookStore } from "./store/webhooks.js";
import { openTelemetry } from "./telemetry/telemetry.js";
import { UsageTotals } from "./usage/usage.js";
import { Webhooks } from "./webhooks/webhooks.js";

/** All that the routes and the command line call. */
export interface Services {
  catalog: Catalog;
  keys: Keys;
  runs: Runs;
  conversations: Conversations;
  files: Files;
  webhooks: Webhooks;
  knowledge: Knowledge;
  datasets: Datasets;
  batches: Batches;
  optimizations: Optimizations;
  usage: UsageTotals;
  importArcadia: ImportArcadia;
  /** In place of `start`: fails every run that is queued or running, and gives their ids. */
  abandonRuns(): Promise<string[]>;
  /** Recovers what an earlier process left, and starts taking background runs. */
  start(): Promise<void>;
  /** Rejects with the reason why the service cannot take work. */
  requireReady(): Promise<void>;
  /** Prometheus's text. Given a namespace, it leaves out the series of all others. */
  scrapeMetrics(namespace: string | undefined): Promise<string>;
  /** Takes no more runs, and lets those that are going finish or hands them back. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export interface StandIns {
  /** In place of the configured ones. */
  models?: Models;
  /** A data set's latest version stands for every other, so that a spec from a server runs on a file of its cases. */
  latestDatasets?: boolean;
}

/** Opens the store and wires the parts together. */
export async function openServices(settings: Settings, log: Logger, standIns: StandIns = {}): Promise<Services> {
  const { limits } = settings;
  const store = await openStore(settings, log);
  const telemetry = await openTelemetry(settings, log);
  const connectors = openConnectors(settings, standIns.models ?? openModels(settings, log, telemetry));
  const { models, documents: reader } = connectors;
  const knowledge = openKnowledge({ database: store.database, cluster: store.cluster, models, reader, settings, log });
  const examples = new Examples(casesInStore(store.database), models, settings);
  const resources: Resources = { ...connectors, limits, knowledge, examples };
  const chains = chainStore(store.database);
  const versions = datasetStore(store.database);
  const source: SpecSource = {
    ...chains,
    datasetVersion: async (namespace, name, version) =>
      (await versions.get(namespace, name, standIns.latestDatasets ? undefined : version))?.version,
  };
  const catalog = new Catalog(
    chains,
    new Compiler(source, { settings, models: resources.models.names }, resources.mcp),
  );
  const deps: RunDeps = {
    store,
    queue: new RunQueue(store.database, store.cluster, limits.background_runs, log),
    runs: runStore(store.database),
    conversations: conversationStore(store.database),
    catalog,
    keys: new Keys(store.database, settings, log),
    files: fileStore(store.database),
    fileTexts: textCache(),
    resources,
    changes: new Changes(store.cluster),
    webhooks: new Webhooks(webhookStore(store.database), resources.outbound, settings, log, (run) =>
      dropOnceDelivered(deps, run),
    ),
    usage: new UsageTotals(usageStore(store.database)),
    telemetry,
    limits,
    settingsDigest: digestOfSettings(settings),
    log,
  };
  const executor = new Executor(deps);
  const watcher = new Watcher(deps, executor);
  const sweeper = new RunSweeper(deps, executor, chains);
  const runs = new Runs(deps, executor, watcher);
  const datasets = new Datasets(versions, deps, reader);
  const batchDeps = {
    ...deps,
    batches: batchStore(store.database),
    cases: batchCaseStore(store.database),
    datasets,
    runService: runs,
    providers: settings.providers,
  };
  const batches = new Batches(batchDeps);
  const optimizations = new Optimizations(batchDeps, batches.jobs);

  return {
    catalog,
    keys: deps.keys,
    runs,
    conversations: new Conversations(deps, executor),
    files: new Files(deps),
    webhooks: deps.webhooks,
    usage: deps.usage,
    knowledge,
    datasets,
    batches,
    optimizations,
    importArcadia: arcadiaImporter({ database: store.database, catalog, knowledge, limits, models: models.names }),

    abandonRuns: () => batches.abandon().then(() => abandonRuns(deps)),

    async start() {
      await sweeper.start();
      knowledge.start();
      deps.webhooks.start();
      for (const { jobs } of [batches, optimizations]) jobs.sweeper.start();
      deps.queue.start((runId) => executor.executeQueued(runId));
    },

    async requireReady() {
      if (executor.draining) throw new ChainyardError("overloaded", "The service is shutting down.");
      await store.database.probe();
    },

    async scrapeMetrics(namespace) {
      const queued = await deps.runs.countQueued().catch(() => undefined);
      return telemetry.scrape({ live: executor.size, queued }, namespace);
    },

    async drain() {
      deps.queue.stop();
      await Promise.all([optimizations.jobs.close(), batches.jobs.close()]);
      await Promise.all([executor.drain(), sweeper.stop()]);
      watcher.close();
      await deps.webhooks.stop();
    },

    async close() {
      await Promise.allSettled([closeConnectors(connectors), knowledge.close(), examples.close()]);
      await Promise.all([store.close(), telemetry.close()]);
    },
  };
}
