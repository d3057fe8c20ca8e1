import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { startModelHub } from "../support/model-hub.js";
import { modelsFrom } from "./fixture.js";

/** A hub on loopback and an empty model cache for each test, and a way to open models on them. */
export function useHub() {
  const fixture = {
    hub: undefined,
    cache: "",
    open(settings = {}, file = {}) {
      const models = modelsFrom(file, { model_cache: fixture.cache, local_threads: 1, ...settings });
      onTestFinished(() => models.close());
      return models;
    },
  };
  beforeEach(async () => {
    fixture.cache = mkdtempSync(join(tmpdir(), "chainyard-models-"));
    fixture.hub = await startModelHub(Buffer.from("<html>Sign in</html>"));
    vi.stubEnv("HF_ENDPOINT", fixture.hub.url);
    vi.stubEnv("no_proxy", "127.0.0.1");
  });
  afterEach(() => {
    fixture.hub.close();
    vi.unstubAllEnvs();
    rmSync(fixture.cache, { recursive: true });
  });
  return fixture;
}
