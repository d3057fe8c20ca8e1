import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { startService } from "../../cli/start-service.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { createLogger } from "../../src/service/telemetry/logger.js";
import { startApiServer } from "./api-server.js";
import { clientOf } from "./client.js";
import { createTestStoreSettings } from "./database.js";
import { startModelServer } from "./model-server.js";

/**
 * A store, a scripted model and a scripted API, and the environment that points a service at them.
 * `configure({ model, api })` may give `env` (more variables) and `file` (the contents of chainyard.yaml).
 */
export async function createWorld(configure = (_) => ({})) {
  const [model, api, store] = await Promise.all([startModelServer(), startApiServer(), createTestStoreSettings()]);
  const { env = {}, file, headers } = await configure({ model, api });
  if (file) await writeFile(join(store.data, "chainyard.yaml"), JSON.stringify(file));
  return {
    model,
    api,
    headers,
    folder: store.data,
    env: {
      PATH: process.env.PATH,
      CHAINYARD_DATA: store.data,
      DATABASE_URL: store.database_url,
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: "sk-test-provider-key",
      CHAINYARD_MODEL: "scripted",
      CHAINYARD_ALLOW_HOSTS: api.host,
      LOG_LEVEL: "error",
      ...env,
    },
    close: () => Promise.all([model.close(), api.close(), store.drop()]),
  };
}

/** The lines of a service's log that tell of a bug. */
export const bugsIn = (logged) => logged.filter((line) => /internal_error|on a bug|Unhandled/.test(line));

/** The service in this process, on a port of its own. What it logs is kept in `logged`. */
export async function startInProcess({ env, folder }) {
  const settings = { ...readSettings(env, folder), port: 0 };
  const logged = [];
  const running = await startService(settings, createLogger(settings, { write: (line) => logged.push(line) }));
  return { ...running, settings, logged };
}

/**
 * One service for the calling file or block, with a client for it. Each test starts with empty scripts, and fails on
 * a model call too many or too few, or on a bug that the service logged. `configure` may also give standing `headers`.
 */
export function useService(configure = (_) => ({})) {
  const service = clientOf(
    () => service.running.url,
    () => service.world.headers,
  );
  beforeAll(async () => {
    service.world = await createWorld(configure);
    Object.assign(service, { model: service.world.model, api: service.world.api });
    service.running = await startInProcess(service.world);
  });
  service.restart = async () => {
    await service.running.stop();
    service.running = await startInProcess(service.world);
  };
  beforeEach(() => {
    service.model.reset();
    service.api.reset();
  });
  afterEach(() => {
    service.model.verify();
    const bugs = bugsIn(service.running.logged.splice(0));
    if (bugs.length > 0) throw new Error(bugs.join("\n"));
  });
  afterAll(async () => {
    await service.world?.model.close();
    await service.running?.stop();
    await service.world?.close();
  });
  return service;
}
