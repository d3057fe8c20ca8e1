// Passages a second from the local embedding model, beside llama.cpp's own server given the same file, threads and
// passages in batches. `test/model/prepare.sh` builds that server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LocalModels } from "../dist/src/connectors/models/local/local-models.js";
import { modelFile } from "../dist/src/connectors/models/local/model-file.js";
import { readSettings } from "../dist/src/service/settings/read-settings.js";
import { inRounds } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios, timed } from "./harness/statistics.mjs";
import { listOf } from "./harness/text.mjs";

const source = "hf:sentence-transformers/all-MiniLM-L6-v2";
const port = 18_491;
const never = new AbortController().signal;
const log = { info() {}, warn: console.warn, error: console.error };

const prose = readFileSync(join(import.meta.dirname, "../LICENSE"), "utf8").replace(/\s+/g, " ");
const passages = listOf(32, (index) => prose.slice(index * 250, index * 250 + 1000));

async function startServer(file, threads) {
  const cache = process.env.CHAINYARD_TEST_CACHE || join(homedir(), ".cache/chainyard-test");
  const program = process.env.CHAINYARD_TEST_LLAMA_SERVER || join(cache, "llama-server/build/bin/llama-server");
  const options = ["--embeddings", "--threads", threads, "--host", "127.0.0.1", "--port", port];
  const child = spawn(program, ["--model", file, ...options].map(String), { stdio: "ignore" });
  await once(child, "spawn");
  while (!(await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error("llama-server did not start.");
    await sleep(100);
  }
  async function embed(input) {
    const response = await fetch(`http://127.0.0.1:${port}/v1/embeddings`, {
      method: "POST",
      body: JSON.stringify({ input }),
    });
    if (!response.ok) throw new Error(`llama-server answered ${await response.text()}`);
    await response.json();
  }
  return { embed, stop: () => child.kill() };
}

export default async function embedding({ rounds }) {
  const { model_cache, local_threads = availableParallelism() } = readSettings(process.env, import.meta.dirname);
  const server = await startServer(await modelFile(source, model_cache, log, never), local_threads);
  const models = new LocalModels({ model_cache, local_threads }, log);
  const embedders = { "llama.cpp": server, chainyard: models.embedder({ source }) };
  const figure = "passages a second";
  try {
    for (const embedder of Object.values(embedders)) await embedder.embed(passages.slice(0, 4), never);
    const results = await inRounds(Object.keys(embedders), rounds, async (name) => ({
      [figure]: (passages.length * 1000) / (await timed(() => embedders[name].embed(passages, never))),
    }));
    report("embedding", results, "llama.cpp");
    judge(`${figure}, over llama.cpp's`, ratios(results.chainyard[figure], results["llama.cpp"][figure]), {
      atLeast: 0.8,
    });
  } finally {
    server.stop();
    await models.close();
  }
}
