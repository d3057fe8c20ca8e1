// The entry point of the process in which llama.cpp runs. Nothing imports it.
import { availableParallelism } from "node:os";
import type { Llama, LlamaModel } from "node-llama-cpp";
import { ChainyardError, messageOf } from "../../../../base/errors.js";
import { lazily } from "../lazily.js";
import { embedTexts, openEmbedding } from "./embedding.js";
import type { FromRuntime, Job, ModelToLoad, ToRuntime } from "./messages.js";

const send = (message: FromRuntime) => void process.send?.(message);

const configuredThreads = Number(process.argv[2]) || undefined;

const openLlama = lazily(async (): Promise<Llama> => {
  const library = await import("node-llama-cpp").catch((cause) => {
    throw new Error("it needs a package that is not installed (npm install node-llama-cpp@3.21.1)", { cause });
  });
  const llama = await library.getLlama({
    build: "never",
    skipDownload: true,
    progressLogs: false,
    logLevel: library.LlamaLogLevel.error,
    logger: (_, message) => send({ warning: `llama.cpp: ${message.trim()}` }),
  });
  // The library starts four threads at least, and threads that outnumber the cores spin while they wait for each other.
  llama.maxThreads = configuredThreads ?? Math.min(llama.cpuMathCores, availableParallelism());
  return llama;
});

/** Gives the models of one use by their keys. The service sends each model one job at a time. */
function loader<Loaded>(open: (model: LlamaModel, contextSize: number | undefined) => Promise<Loaded>) {
  const models = new Map<number, Loaded>();
  return async ({ key, path, contextSize }: ModelToLoad): Promise<Loaded> => {
    let weights: LlamaModel | undefined;
    let loaded = models.get(key);
    if (loaded) return loaded;
    try {
      weights = await (await openLlama()).loadModel({ modelPath: path });
      loaded = await open(weights, contextSize);
      models.set(key, loaded);
      return loaded;
    } catch (error) {
      await weights?.dispose();
      throw new ChainyardError("model_unavailable", messageOf(error));
    }
  };
}

// It imports node-llama-cpp, whose absence is for `openLlama` to explain.
const chatModule = () => import("./chat.js");
const chatOf = loader(async (model, contextSize) => {
  // A chat's threads all wait for the slowest, so by default a core is left for the service.
  const threads = configuredThreads ?? Math.max(1, Math.min(model.llama.maxThreads, availableParallelism() - 1));
  return (await chatModule()).openChat(model, contextSize, threads);
});
const embeddingOf = loader(openEmbedding);

async function perform(id: number, job: Job, signal: AbortSignal) {
  if (job.type === "embedding") return embedTexts(await embeddingOf(job.model), job.texts, signal);
  const chat = await chatOf(job.model);
  return (await chatModule()).generate(chat, job.model.name, job.request, signal, (text) => send({ id, text }));
}

const underWay = new Map<number, AbortController>();

process.on("message", async ({ id, job }: ToRuntime) => {
  if (!job) return underWay.get(id)?.abort();
  const stop = new AbortController();
  underWay.set(id, stop);
  try {
    send({ id, result: await perform(id, job, stop.signal) });
  } catch (error) {
    if (error instanceof ChainyardError) send({ id, code: error.code, message: error.message });
    else send({ id, code: "model_failed", message: `The local model "${job.model.name}" failed: ${messageOf(error)}` });
  } finally {
    underWay.delete(id);
  }
});

// A terminal signals the whole group, and the service may still want answers while it shuts down.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
// An exit would wait for llama.cpp, and nothing here needs saving.
const end = () => process.kill(process.pid, "SIGKILL");
process.on("disconnect", end).on("error", end);
if (!process.connected) end();
