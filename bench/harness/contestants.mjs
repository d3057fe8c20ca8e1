import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { specs } from "../contestants/chainyard.mjs";
import { apiKey } from "./client.mjs";
import { createDatabase } from "./postgres.mjs";
import { scratchFolder } from "./scratch.mjs";
import { startServer } from "./start-server.mjs";

export const peers = ["ai-sdk", "langchain", "langgraph"];
export const stores = ["chainyard", "chainyard-postgres"];
export const contestants = ["floor", ...stores, ...peers];

/** The same names for the checkout that `--against` gives. */
export const againstOf = (name) => name.replace("chainyard", "against");

const pathOf = (file) => join(import.meta.dirname, file);

export function startModel() {
  return startServer([pathOf("model-server.mjs")]);
}

/**
 * Gives a contestant's `start`, which may be called again after a stop, or for another replica. Chainyard is the built service, with a key and
 * the log at `warn`, on a `folder` and a database of its own that hold the specs. `checkout` is the one whose build it is.
 */
export async function prepareContestant(name, model, { limits = {}, hosts = [], providers, checkout } = {}) {
  const provider = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "a-key-for-the-model" };
  if (!stores.includes(name)) {
    return { start: (options) => startServer([pathOf(`../contestants/${name}.mjs`)], { env: provider, ...options }) };
  }
  const folder = scratchFolder();
  const database = name === "chainyard-postgres" ? await createDatabase() : undefined;
  const settings = { CHAINYARD_MODEL: "echo", CHAINYARD_API_KEY: apiKey, LOG_LEVEL: "warn" };
  const allowed = [new URL(model.url).host, ...hosts].join();
  // The environment's provider would take the place of the file's.
  const env = { ...(!providers && provider), ...settings, CHAINYARD_ALLOW_HOSTS: allowed, DATABASE_URL: database?.url };
  writeFileSync(join(folder, "chainyard.yaml"), JSON.stringify({ limits, providers }));
  const refused = [];
  const start = async (options) => ({
    ...(await startServer([join(checkout ?? pathOf("../.."), "dist/cli/main.js"), "serve"], {
      env,
      cwd: folder,
      ...options,
    })),
    databaseCpuMs: database?.cpuMs,
    refused,
  });

  const first = await start();
  for (const [chain, spec] of Object.entries(specs)) {
    await first.send("PUT", `/v1/chains/${chain}`, spec).catch((error) => {
      // An older checkout may lack what a spec uses, and then sits that workload out.
      if (!checkout) throw error;
      refused.push(chain);
    });
  }
  await first.stop();
  return { start, folder, database };
}

export async function startContestant(name, model, options) {
  return (await prepareContestant(name, model, options)).start(options);
}

/** The chosen contestants by name, each of Chainyard's with its twin from the checkout `against`. */
export async function prepareAll({ contestants: chosen, against }, model) {
  const prepared = new Map();
  for (const name of chosen) {
    prepared.set(name, await prepareContestant(name, model));
    if (against && stores.includes(name))
      prepared.set(againstOf(name), await prepareContestant(name, model, { checkout: against }));
  }
  return prepared;
}
