import { type ArcadiaKind, specSchemas } from "../../../schemas/arcadia-objects.js";
import { pointerTo, type Values } from "../../../schemas/json.js";
import { ChainyardError, type Fault } from "../../base/errors.js";
import { summaryOf } from "../../base/text/zod-faults.js";

/** One of Arcadia's objects, with a spec that fits its kind. */
export interface Manifest<Kind extends ArcadiaKind = ArcadiaKind> {
  kind: Kind;
  name: string;
  spec: Values;
  /** Its place among the manifests that were sent. One from an earlier import has none. */
  pointer?: string;
  /** Its metadata has labels or annotations. */
  annotated?: boolean;
}

export type ChainKind = "LLMChain" | "RetrievalQAChain" | "APIChain";
export type Path = readonly PropertyKey[];

/** The kind as Arcadia writes it, which reads it in any case; or nothing for one with no counterpart. */
export function kindOf(written: string): ArcadiaKind | undefined {
  return Object.keys(specSchemas).find((kind): kind is ArcadiaKind => kind.toLowerCase() === written.toLowerCase());
}

export function isChainKind(kind: string | undefined): kind is ChainKind {
  return kind === "LLMChain" || kind === "RetrievalQAChain" || kind === "APIChain";
}

/** Names an object, uniquely in its namespace. */
export function titleOf({ kind, name }: { kind: string; name: string }): string {
  return `${kindOf(kind) ?? kind} "${name}"`;
}

/** Says something of a field of an object's spec, or with no path of the whole object. */
export function faultAt(object: Manifest, path: Path, code: string, complaint: string): Fault {
  const { pointer } = object;
  const place = path.length > 0 ? ["spec", ...path] : [];
  const title = titleOf(object) + (pointer === undefined ? " (imported earlier)" : "");
  return {
    path: pointer === undefined ? "" : pointerTo(pointer, ...place),
    code,
    message: `${title}${place.length > 0 ? `: ${place.join(".").slice(0, 200)}` : ""} ${complaint}`,
  };
}

export function refusedImport(code: "invalid_request" | "invalid_chain", errors: Fault[]): ChainyardError {
  return new ChainyardError(code, `Nothing was imported. ${summaryOf(errors)}`, { errors: errors.slice(0, 100) });
}
