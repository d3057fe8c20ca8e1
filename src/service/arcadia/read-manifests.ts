import type { ZodType } from "zod";
import { envelopeSchema, manifestSchema, specSchemas } from "../../../schemas/arcadia-objects.js";
import { isObject, pointerTo } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { ChainyardError, type Fault, hasCode } from "../../base/errors.js";
import { parseData, parseYamlDocuments } from "../../base/text/parse-data.js";
import { didYouMean } from "../../base/text/suggest.js";
import { faultsOf } from "../../base/text/zod-faults.js";
import { translateGoTemplate } from "./go-template.js";
import { faultAt, kindOf, type Manifest, refusedImport, titleOf } from "./manifest.js";

const mostObjects = 1000;
/** Arcadia's objects are small, and listing the faults of a huge one would take seconds. */
const mostValuesInAnObject = 10_000;

export interface ReadManifests {
  objects: (Manifest & { namespace?: string })[];
  /** About the objects that are of no use here. */
  warnings: Fault[];
}

/** Reads YAML documents or JSON, as `kubectl apply` would, and refuses them with every fault at once. */
export function readManifests(text: string, maxDepth: number): ReadManifests {
  const items = documentsOf(text, maxDepth).flatMap((document, index) => itemsOf(document, `/${index}`));
  if (items.length === 0) throw new ChainyardError("invalid_request", "The body holds no manifest.");
  if (items.length > mostObjects)
    throw new ChainyardError("too_large", `An import takes at most ${mostObjects} objects. Send them in parts.`);
  const read: ReadManifests = { objects: [], warnings: [] };
  const errors = items.flatMap(([item, pointer]) => readObject(item, pointer, read));
  if (errors.length > 0) throw refusedImport("invalid_request", errors);
  return read;
}

function documentsOf(text: string, maxDepth: number): unknown[] {
  if (/^\s*[[{]/.test(text) && !/^---/m.test(text)) return [parseData(text, { maxDepth })].flat();
  try {
    return parseYamlDocuments(text, { maxDepth });
  } catch (error) {
    if (/[\r\n]/.test(text) || !hasCode(error, "invalid_request")) throw error;
    throw new ChainyardError(error.code, `${error.message} curl -d drops a file's line breaks; use --data-binary.`);
  }
}

/** A `List`, as `kubectl get` writes it, stands for its items. */
function itemsOf(document: unknown, pointer: string): [item: unknown, pointer: string][] {
  const isList = isObject(document) && typeof document.kind === "string" && document.kind.endsWith("List");
  if (!isList || !Array.isArray(document.items)) return [[document, pointer]];
  return document.items
    .slice(0, mostObjects + 1)
    .flatMap((item, index) => itemsOf(item, pointerTo(pointer, "items", index)));
}

/** Adds the object to what has been read, or gives its faults. */
function readObject(item: unknown, pointer: string, { objects, warnings }: ReadManifests): Fault[] {
  const envelope = envelopeSchema.safeParse(item);
  if (envelope.error) return faultsOf(envelopeSchema, item, envelope.error, pointer);
  const { apiVersion = "arcadia", kind: written } = envelope.data;
  const kind = apiVersion.toLowerCase().includes("arcadia") ? kindOf(written) : undefined;
  const { name, labels, annotations } = isObject(item) && isObject(item.metadata) ? item.metadata : {};
  if (!kind) {
    const title = titleOf({ kind: written, name: typeof name === "string" ? name.slice(0, 256) : "" });
    const hint = kindOf(written) ? " Its apiVersion is not Arcadia's." : didYouMean(written, Object.keys(specSchemas));
    warnings.push({
      path: pointer,
      code: "not_imported",
      message: `${title} has no counterpart, and is left out.${hint}`,
    });
    return [];
  }

  const given = withoutNulls(item, pointer);
  const manifest = manifestSchema.safeParse(given);
  if (manifest.error) return faultsOf(manifestSchema, given, manifest.error, pointer);
  const { metadata, spec } = manifest.data;
  const object = { kind, ...metadata, spec, pointer, annotated: Boolean(labels ?? annotations) };
  const schema: ZodType = specSchemas[kind];
  const { error } = schema.safeParse(spec);
  if (error) {
    const faults = faultsOf(schema, spec, error, `${pointer}/spec`);
    return faults.map((fault) => ({ ...fault, message: `${titleOf(object)}: ${fault.message}` }));
  }
  objects.push(object);
  warnings.push(...strayFields(given, object));
  return kind === "Prompt" ? templateFaults(object) : [];
}

/** Kubernetes reads a field with no value as one that is left out. */
function withoutNulls(item: unknown, pointer: string): unknown {
  let values = 0;
  const json = toJson(item, (_, value: unknown) => {
    if (++values <= mostValuesInAnObject) return value ?? undefined;
    throw new ChainyardError("too_large", `The object at ${pointer} has more than ${mostValuesInAnObject} values.`);
  });
  return fromJson(json);
}

/** A field beside `spec` is most often one of its own that has lost its indentation. */
function strayFields(given: unknown, object: Manifest): Fault[] {
  const usual = ["apiVersion", "kind", "metadata", "spec", "status"];
  const strays = Object.keys(isObject(given) ? given : {}).filter((field) => !usual.includes(field));
  if (strays.length === 0) return [];
  return [
    faultAt(
      object,
      [],
      "not_carried_over",
      `has ${strays.join(", ").slice(0, 500)} outside spec, where it is not read.`,
    ),
  ];
}

function templateFaults(prompt: Manifest): Fault[] {
  return ["systemMessage", "userMessage"].flatMap((field) => {
    const translation = translateGoTemplate(String(prompt.spec[field] ?? ""), new Map());
    return typeof translation === "string" ? faultAt(prompt, [field], "invalid_field", translation) : [];
  });
}
