import { z } from "zod";
import { serveJobs } from "../../../../base/threads/thread-pool.js";
import type { Architecture } from "./architecture.js";
import { bert } from "./bert.js";
import { writeGguf } from "./gguf.js";
import { llama } from "./llama.js";
import { Repository } from "./repository.js";
import { listTensors } from "./safetensors.js";

export interface ConversionJob {
  folder: string;
  /** Left out, the job only checks that the model can be converted, which needs no weights. */
  output?: { path: string /** Shared memory, in which the percentage that is written is kept. */; percent: Uint8Array };
}

const architectures = new Map([
  ["llama", llama],
  ["bert", bert],
]);

const configSchema = z.object({
  model_type: z.string().default("unnamed"),
  quantization_config: z.unknown().optional(),
});
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) });

function architectureOf(repository: Repository): Architecture {
  const { model_type, quantization_config } = repository.json("config.json", configSchema);
  const describe = architectures.get(model_type);
  if (!describe) throw new Error(`its architecture is ${model_type}, and only Llama and BERT models can be converted`);
  if (quantization_config) throw new Error("its weights are quantised already, and only plain ones can be converted");
  return describe(repository);
}

/** Gives the names of the files that hold the weights. */
serveJobs(({ folder, output }: ConversionJob): string[] => {
  const repository = new Repository(folder);
  const { metadata, tensors } = architectureOf(repository);
  const index = repository.json("model.safetensors.index.json", indexSchema.optional());
  const files = index ? [...new Set(Object.values(index.weight_map))] : ["model.safetensors"];
  if (output) {
    const stored = files.flatMap((file) => listTensors(repository.path(file)));
    writeGguf(output.path, metadata, tensors(stored), (share) => Atomics.store(output.percent, 0, share * 100));
  }
  return files;
});
