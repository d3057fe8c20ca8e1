import { type ArcadiaKind, type SpecOf, specSchemas } from "../../../schemas/arcadia-objects.js";
import { isObject } from "../../../schemas/json.js";
import type { Fault } from "../../base/errors.js";
import { faultAt, type Manifest, type Path, refusedImport } from "./manifest.js";

const mostWarnings = 100;

/** What to do about a field that has no counterpart, where there is something to do. */
const advice = new Map([
  ["prologue", "A client shows its own greeting."],
  ["maxLength", "Arcadia does not send it to the model either."],
  ["embedder", "The service's default embedding model is used, if it has one."],
  ["vectorStore", "Vectors are kept in the service's own database."],
  ["fileGroups", "Send each file with PUT /v1/knowledge/{name}/documents/{id}."],
]);

/** Keeps account of all that is not carried over while objects are converted. */
export class Conversion {
  private readonly noted: Fault[] = [];
  private readonly labelled = new Set<string>();

  get warnings(): Fault[] {
    const warnings = this.noted.slice(0, mostWarnings);
    const add = (message: string) => warnings.push({ path: "", code: "not_carried_over", message });
    if (this.noted.length > mostWarnings) add(`There are ${this.noted.length - mostWarnings} more warnings.`);
    if (this.labelled.size > 0)
      add(`What only labels the parts is not carried over: ${[...this.labelled].join(", ")}.`);
    return warnings;
  }

  warn(object: Manifest, path: Path, complaint: string, code = "not_carried_over"): void {
    this.noted.push(faultAt(object, path, code, complaint));
  }

  refuse(object: Manifest, path: Path, complaint: string): never {
    throw refusedImport("invalid_chain", [faultAt(object, path, "invalid_field", complaint)]);
  }

  /** An object's spec with Arcadia's defaults. Each field that it does not give gets a warning. */
  read<Kind extends ArcadiaKind>(object: Manifest<Kind>, { keepsLabels = false } = {}): SpecOf<Kind> {
    // The schema is this kind's, which the compiler cannot follow through the lookup.
    const spec = specSchemas[object.kind].parse(object.spec) as SpecOf<Kind>;
    this.compare(object, [], object.spec, spec);
    if (!keepsLabels) this.dropLabels(spec);
    if (object.annotated) this.labelled.add("the labels or annotations in metadata");
    return spec;
  }

  dropLabels(part: { displayName?: string; description?: string }): void {
    for (const label of ["displayName", "description"] as const) if (part[label]) this.labelled.add(label);
  }

  private compare(object: Manifest, path: Path, given: unknown, taken: unknown): void {
    if (Array.isArray(given) && Array.isArray(taken)) {
      for (const [index, item] of given.entries()) this.compare(object, [...path, index], item, taken[index]);
    } else if (isObject(given) && isObject(taken)) {
      for (const [field, value] of Object.entries(given)) {
        if (Object.hasOwn(taken, field)) this.compare(object, [...path, field], value, taken[field]);
        else this.warn(object, [...path, field], `has no counterpart. ${advice.get(field) ?? ""}`.trimEnd());
      }
    }
  }
}
