import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { ChainyardError } from "../../base/errors.js";
import type { Schemas } from "../../chains/compiler/compile-context.js";
import { comparedText } from "../../chains/prompts/nearest-examples.js";
import type { EmbeddingModel } from "../../connectors/models/model.js";
import { calibrate } from "../../connectors/search/calibrate.js";
import { MemoryIndex } from "../../connectors/search/memory-index.js";
import { withNamesOf } from "../datasets/typed-case.js";
import type { CaseList } from "./case-list.js";

/** The cases that have an `expected`, by their ids in `index`. Their text stays in the list, so that erasing it is enough. */
export interface CaseIndex {
  index: MemoryIndex;
  cases: { id: string; position: number }[];
}

export interface Embedding {
  model: EmbeddingModel;
  /** Tells its vectors from those of another model, or of other inputs. */
  kind: string;
}

export async function indexCases(
  list: CaseList,
  inputs: Schemas,
  embedding: Embedding | undefined,
  signal: AbortSignal,
): Promise<CaseIndex> {
  const built: CaseIndex = { index: new MemoryIndex(), cases: [] };
  if (embedding) built.index.facts.unrelated_cosine = (await calibrate(embedding.model, signal)).unrelated_cosine;
  for (let page = await list.after(0); page.length > 0; page = await list.after(page.at(-1)?.position ?? 0)) {
    const usable = page
      .filter((one) => one.case.expected !== undefined)
      .map(({ position, case: { id, inputs: values } }) => ({
        id,
        position,
        text: comparedText(withNamesOf(values, inputs), inputs),
      }));
    const vectors = embedding && (await vectorsOf(usable, list, embedding, signal));
    for (const { id, position, text } of usable) {
      await yieldIfDue(built);
      signal.throwIfAborted();
      const vector = vectors?.get(position);
      checkLength(built.index, vector);
      built.index.add(text, vector);
      built.cases.push({ id, position });
    }
  }
  return built;
}

export function checkLength({ dimensions }: MemoryIndex, vector: Float32Array | undefined): void {
  if (!vector || dimensions === undefined || vector.length === dimensions) return;
  throw new ChainyardError(
    "conflict",
    `The examples have vectors of ${dimensions} dimensions, but the embedding model now gives ${vector.length}. ` +
      "Restore the earlier model, or give the new one a name of its own.",
  );
}

async function vectorsOf(
  cases: { position: number; text: string }[],
  list: CaseList,
  { model, kind }: Embedding,
  signal: AbortSignal,
): Promise<Map<number, Float32Array>> {
  const kept = await list.vectors?.read(kind, cases[0]?.position ?? 0, cases.at(-1)?.position ?? 0);
  const missing = cases.filter(({ position }) => !kept?.has(position));
  if (missing.length === 0) return kept ?? new Map();
  // Providers refuse an empty text.
  const texts = missing.map(({ text }) => text.trim() || ".");
  const made = (await model.embed(texts, signal)).map((vector, at): [number, Float32Array] => [
    missing[at]?.position ?? 0,
    vector,
  ]);
  await list.vectors?.keep(kind, made);
  return new Map([...(kept ?? []), ...made]);
}
