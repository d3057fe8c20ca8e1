import { readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { isObject, type Values } from "../../schemas/json.js";
import { nameSchema } from "../../schemas/names.js";
import { ChainyardError } from "../../src/base/errors.js";
import { decodeText } from "../../src/base/text/decode.js";
import { parseLargeSpec } from "../../src/chains/kinds/api/chosen-operations.js";
import { atPath, readFile, statOf } from "../read-file.js";
import { type Finding, findingAt, findingsOfError, type Source } from "./findings.js";

export interface SpecFile extends Source {
  /** The name that it is stored under and referred to by: the file's, without its extension. */
  name: string;
  /** Empty where the file could not be read. */
  spec: Values;
  /** Each stage adds what it finds. */
  findings: Finding[];
}

const dataFile = /^[^.].*\.(ya?ml|json)$/i;
const otherToolsFile = /^(chainyard|(docker-)?compose|package(-lock)?|pnpm-lock|tsconfig|biome)\.\w+$/i;

/** The JSON and YAML files directly in a folder, without the settings and other tools' files. */
export function specPathsIn(folder: string): string[] {
  return atPath(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => !entry.isDirectory() && dataFile.test(entry.name) && !otherToolsFile.test(entry.name))
    .map(({ name }) => join(folder, name))
    .sort();
}

/** The files that these paths name, each once. A folder with none is a mistake. */
export function expandPaths(paths: string[]): string[] {
  const expand = (path: string) => {
    const found = statOf(path).isDirectory() ? specPathsIn(path) : [join(path)];
    if (found.length > 0) return found;
    throw new ChainyardError("invalid_request", `${path} has no .yaml, .yml or .json file directly in it.`);
  };
  return [...new Set(paths.flatMap(expand))];
}

export function chainNameOf(path: string): string {
  return basename(path, extname(path));
}

export function readSpecFile(path: string, maxDepth: number): SpecFile {
  const file: SpecFile = { path, name: chainNameOf(path), text: "", spec: {}, findings: [] };
  try {
    file.text = decodeText(readFile(path));
    // Whatever stores the spec holds it to its own limits on size.
    const limits = {
      json_depth: maxDepth,
      openapi_bytes: Number.POSITIVE_INFINITY,
      spec_bytes: Number.POSITIVE_INFINITY,
    };
    const spec = file.text.trim() === "" ? null : parseLargeSpec(file.text, formatOf(path), limits);
    if (!isObject(spec)) {
      const complaint = spec === null ? "is empty" : "is not an object";
      throw new ChainyardError("invalid_chain", `The file ${complaint}. A spec is an object with a "type".`);
    }
    file.spec = spec;
  } catch (error) {
    file.findings.push(...findingsOfError(file, error));
  }
  return file;
}

function formatOf(path: string): "json" | "yaml" | undefined {
  if (/\.json$/i.test(path)) return "json";
  return /\.ya?ml$/i.test(path) ? "yaml" : undefined;
}

/** Notes the files that could not be stored under their names. */
export function checkNames(files: SpecFile[], severity: Finding["severity"]): void {
  for (const file of files) {
    const rule = nameSchema.safeParse(file.name).error?.issues[0]?.message;
    const twin = files.find((other) => other !== file && other.name === file.name);
    if (!rule && !twin) continue;
    const message = `It would be stored as "${file.name}", ${twin ? `as would ${twin.path}` : `but a name ${rule}`}. Rename the file.`;
    file.findings.push(findingAt(file, { path: "", code: "invalid_name", message }, severity));
  }
}
