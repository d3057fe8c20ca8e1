import type { Logger } from "pino";
import { nameSchema } from "../schemas/names.js";
import type { Settings } from "../schemas/settings.js";
import type { Resources } from "../src/chains/engine/resources.js";
import { localNamespace } from "../src/library/memory-run.js";
import { openRuntime, type Runtime } from "../src/library/runtime.js";
import type { Knowledge } from "../src/service/knowledge/knowledge.js";
import { findDocuments, sendDocuments } from "./documents.js";
import { required, splitPair } from "./read-arguments.js";

/** The library's runtime, for a command with no server. Only `--knowledge` needs a store, and gets a temporary one. */
export async function withRuntime<Result>(
  settings: Settings,
  log: Logger,
  knowledgeOptions: string[] | undefined,
  use: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  async function useWith(knowledge?: Resources["knowledge"]): Promise<Result> {
    const runtime = openRuntime(settings, log, { knowledge });
    return use(runtime).finally(runtime.close);
  }

  if (!knowledgeOptions) return useWith();
  const { withScratchServices } = await import("../src/library/scratch-services.js");
  return withScratchServices(settings, log, {}, async ({ knowledge }) => {
    for (const pair of knowledgeOptions) await fillKnowledge(knowledge, ...splitPair(pair, "--knowledge"));
    return useWith(knowledge);
  });
}

export async function fillKnowledge(knowledge: Knowledge, name: string, path: string): Promise<void> {
  await knowledge.putBase(localNamespace, required(nameSchema, name, "The knowledge base's name"), {});
  const { signal } = new AbortController();
  await sendDocuments(findDocuments(path), async (id, bytes) => {
    const { document } = await knowledge.putDocument(
      localNamespace,
      name,
      { id, bytes, contentType: undefined },
      signal,
    );
    return { status: "stored", warnings: document.warnings };
  });
}
