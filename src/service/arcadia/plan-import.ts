import { isDeepStrictEqual } from "node:util";
import { specSchemas } from "../../../schemas/arcadia-objects.js";
import { type KnowledgeSettings, knowledgeSettingsSchema } from "../../../schemas/knowledge.js";
import type { Fault } from "../../base/errors.js";
import { Conversion } from "./conversion.js";
import type { Source } from "./convert-chain.js";
import { faultAt, isChainKind, type Manifest, refusedImport, titleOf } from "./manifest.js";
import { conversationBase, type Objects } from "./wiring.js";

/** An object of an earlier import. An Application is `edited` once its chain has been changed in another way. */
export type Remembered = Manifest & { edited?: boolean };

/** What an import does in one namespace. */
export interface ImportPlan {
  /** The remembered objects, with those that were sent in their place. */
  objects: Objects;
  /** What to store as chains. */
  sources: Source[];
  /** The KnowledgeBase objects that were sent. */
  bases: Map<string, KnowledgeSettings>;
  warnings: Fault[];
}

/** Like `kubectl apply`: an object replaces its namesake, and every Application that refers to it follows. */
export function planImport(sent: Manifest[], remembered: Remembered[]): ImportPlan {
  const objects = new Map<string, Remembered>(remembered.map((object) => [titleOf(object), object]));
  const warnings: Fault[] = [];
  const warn = (object: Manifest, complaint: string) => warnings.push(faultAt(object, [], "not_imported", complaint));
  const fresh = new Map<string, Manifest>();
  for (const object of sent) {
    const earlier = fresh.get(titleOf(object));
    if (earlier && !isDeepStrictEqual(earlier.spec, object.spec))
      warn(earlier, "is replaced by a later one of that name.");
    fresh.set(titleOf(object), object);
    objects.set(titleOf(object), object);
  }

  const sources: Source[] = [];
  const used = new Set<string>();
  const owners = new Map<string, Manifest>();
  for (const object of objects.values()) {
    if (object.kind !== "Application") continue;
    const parts = specSchemas.Application.parse(object.spec).nodes.map(({ ref }) => titleOf(ref));
    for (const part of parts) used.add(part);
    owners.set(object.name, object);
    if (![titleOf(object), ...parts].some((title) => fresh.has(title))) continue;
    if (object.edited)
      warn(object, "is left as it is, since its chain has been edited. Import it again to replace that.");
    else sources.push({ ...object, kind: object.kind });
  }

  const bases = new Map<string, KnowledgeSettings>();
  for (const [title, object] of fresh) {
    const { kind, name } = object;
    if (kind === "KnowledgeBase" && name === conversationBase) continue;
    if (kind === "KnowledgeBase") bases.set(name, settingsOf({ ...object, kind }, warnings));
    else if (kind === "Application" || used.has(title)) continue;
    else if (!isChainKind(kind)) warn(object, "is part of no Application yet. It is remembered for one that follows.");
    else {
      const owner = owners.get(name);
      if (owner) {
        const complaint = `would be stored as the chain "${name}", as ${titleOf(owner)} is. Rename one of them.`;
        throw refusedImport("invalid_chain", [faultAt(object, [], "invalid_field", complaint)]);
      }
      owners.set(name, object);
      sources.push({ ...object, kind });
    }
  }
  return { objects, sources, bases, warnings };
}

function settingsOf(base: Manifest<"KnowledgeBase">, warnings: Fault[]): KnowledgeSettings {
  const conversion = new Conversion();
  const { chunkSize, chunkOverlap } = conversion.read(base);
  const chunk_size = knowledgeSettingsSchema.shape.chunk_size.safeParse(chunkSize).data;
  const chunk_overlap =
    chunk_size && chunkOverlap !== undefined && chunkOverlap <= chunk_size / 2 ? chunkOverlap : undefined;
  if (chunkSize !== chunk_size) conversion.warn(base, ["chunkSize"], "is out of range, so the default applies.");
  if (chunkOverlap !== chunk_overlap)
    conversion.warn(base, ["chunkOverlap"], "needs a chunkSize of at least twice as much, so the default applies.");
  warnings.push(...conversion.warnings);
  return { chunk_size, chunk_overlap };
}
