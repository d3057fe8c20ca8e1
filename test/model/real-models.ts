import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { modelFile } from "../../src/connectors/models/local/model-file.js";

const testCache = process.env.CHAINYARD_TEST_CACHE || join(homedir(), ".cache", "chainyard-test");
const modelCache = process.env.CHAINYARD_MODEL_CACHE || join(homedir(), ".cache", "chainyard", "models");
const fetched = (repository: string) => modelFile(`hf:${repository}`, modelCache, pino(), new AbortController().signal);

export const chatModelPath = await fetched(
  `HuggingFaceTB/${process.env.CHAINYARD_TEST_MODEL || "SmolLM2-360M-Instruct"}`,
);
export const embeddingModelPath = await fetched("sentence-transformers/all-MiniLM-L6-v2");

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  // A server that listens on TCP always has a port.
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts llama.cpp's server on loopback, with the chat model or the embedding one. `url` ends in /v1. */
export async function startLlamaServer({ embeddings = false, contextSize = 4096 } = {}) {
  const port = await freePort();
  const program = process.env.CHAINYARD_TEST_LLAMA_SERVER || join(testCache, "llama-server/build/bin/llama-server");
  const model = embeddings
    ? ["--model", embeddingModelPath, "--embeddings"]
    : ["--model", chatModelPath, "--ctx-size", `${contextSize}`];
  const place = ["--host", "127.0.0.1", "--port", `${port}`];
  // One thread: several spin for each other when the tests leave them no core each.
  const child = spawn(program, [...model, ...place, "--parallel", "1", "--threads", "1"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let output = "";
  child.stderr.on("data", (text) => {
    output = (output + text).slice(-4000);
  });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const close = async () => {
    child.kill("SIGKILL");
    await exited;
  };

  const url = `http://127.0.0.1:${port}/v1`;
  const end = Date.now() + 120_000;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > end) {
      await close();
      throw new Error(`llama-server did not start:\n${output}`);
    }
    await sleep(100);
  }
  return { url, close };
}
