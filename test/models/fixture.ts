import { pino } from "pino";
import { afterAll, afterEach, beforeAll } from "vitest";
import { type Settings, settingsFileSchema } from "../../schemas/settings.js";
import type { CallOptions, Models } from "../../src/connectors/models/model.js";
import { type ModelObserver, openModels } from "../../src/connectors/models/open-models.js";
import { type ModelServer, startModelServer } from "../support/model-server.js";

export const question = { messages: [{ role: "user" as const, content: "Hello" }] };

export function callOptions(overrides: Partial<CallOptions> = {}): CallOptions {
  return { signal: new AbortController().signal, deadline: Date.now() + 20_000, ...overrides };
}

/** Records what is written. Text in a sink that is not retractable has reached a caller. */
export function recordingSink({ retractable = false } = {}) {
  const writes: string[] = [];
  return {
    writes,
    text: () => writes.join(""),
    write: (text: string) => void writes.push(text),
    retract() {
      if (retractable) writes.length = 0;
      return writes.length === 0;
    },
  };
}

/** Opens models from the contents of a settings file and the other settings, and keeps what they log. */
export function modelsFrom(file: object, rest: Partial<Settings> = {}, observer?: ModelObserver) {
  const logged: string[] = [];
  const log = pino({}, { write: (line) => void logged.push(JSON.parse(line).msg) });
  const place = { host: "127.0.0.1", port: 0, data: "/nonexistent", model_cache: "/nonexistent", allow_hosts: [] };
  const settings: Settings = {
    ...settingsFileSchema.parse(file),
    ...place,
    log_level: "info",
    production: false,
    ...rest,
  };
  return Object.assign(openModels(settings, log, observer), { logged });
}

/** A scripted server for a file's tests, verified after each, and a way to open models on it as the default provider. */
export function useProvider() {
  const opened: Models[] = [];
  const fixture = {
    // It is set before the first test runs.
    server: undefined as unknown as ModelServer,
    open({ provider = {}, ...file }: { provider?: object; [key: string]: unknown } = {}, rest = {}, observer = {}) {
      const providers = { default: { base_url: fixture.server.url, ...provider } };
      const models = modelsFrom({ providers, ...file }, { default_model: "small", ...rest }, observer);
      opened.push(models);
      return models;
    },
  };
  beforeAll(async () => {
    fixture.server = await startModelServer();
  });
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((models) => models.close()));
    try {
      fixture.server.verify();
    } finally {
      fixture.server.reset();
    }
  });
  afterAll(() => fixture.server.close());
  return fixture;
}
