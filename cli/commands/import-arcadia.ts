import { type ArcadiaImport, arcadiaImportSchema } from "../../schemas/arcadia.js";
import type { Fault } from "../../src/base/errors.js";
import { decodeText } from "../../src/base/text/decode.js";
import { parseData, parseYamlDocuments } from "../../src/base/text/parse-data.js";
import { yamlTrees } from "../../src/base/text/yaml-tree.js";
import { exitCodes } from "../perform.js";
import { mostDepth as maxDepth } from "../read-arguments.js";
import { readFile } from "../read-file.js";
import { aboutTheRequest, Remote, type RemoteOptions } from "../remote.js";
import { type Finding, findingAt, findingLine, findingsOfError, type Source } from "../specs/findings.js";
import { expandPaths } from "../specs/spec-file.js";
import { note, printJson, say } from "../terminal/print.js";

interface Manifest {
  value: unknown;
  /** Its file as it would be if this were its first document, and its pointer there. */
  place(): { source: Source; pointer: string };
}

/** All the files go in one request, since their objects refer to each other, and a refusal must store nothing. */
export async function importArcadia(paths: string[], options: RemoteOptions): Promise<number> {
  const remote = new Remote(options);
  const findings: Finding[] = [];
  const manifests = expandPaths(paths).flatMap((path) => manifestsIn(path, findings));
  const placed = (faults: Fault[], severity: Finding["severity"]) =>
    faults.map((fault) => findingOf(fault, manifests, severity));

  let result: ArcadiaImport | undefined;
  if (findings.length === 0) {
    try {
      const values = manifests.map(({ value }) => value);
      result = await remote.send(arcadiaImportSchema, "POST", "/v1/imports/arcadia", values);
      for (const { warnings } of [...result.data, result]) findings.push(...placed(warnings, "warning"));
    } catch (error) {
      const { errors } = aboutTheRequest(error).details;
      if (!errors?.length) throw error;
      findings.push(...placed(errors, "error"));
    }
  }

  const chains = result?.data.map(({ warnings, ...chain }) => chain) ?? [];
  const knowledge = result?.knowledge ?? [];
  if (options.json) printJson({ valid: result !== undefined, chains, knowledge, findings });
  else {
    for (const finding of findings) note(findingLine(finding));
    for (const { namespace, name, version } of chains) say(`imported ${name}@${version} in ${namespace}`);
    for (const { namespace, name } of knowledge) say(`created  the knowledge base ${name} in ${namespace}`);
    if (chains.length === 0) note(result ? "The manifests make no chain." : "Nothing was stored.");
  }
  return result ? exitCodes.done : exitCodes.failed;
}

function manifestsIn(path: string, findings: Finding[]): Manifest[] {
  try {
    const text = decodeText(readFile(path)).replace(/\r\n?/g, "\n");
    if (!/\.json$/i.test(path)) {
      const place = (index: number) => ({ source: { path, text: fromDocument(text, index) }, pointer: "" });
      return parseYamlDocuments(text, { maxDepth }).map((value, index) => ({ value, place: () => place(index) }));
    }
    const data = parseData(text, { format: "json", maxDepth });
    const place = (index: number) => ({ source: { path, text }, pointer: Array.isArray(data) ? `/${index}` : "" });
    return [data].flat().map((value, index) => ({ value, place: () => place(index) }));
  } catch (error) {
    findings.push(...findingsOfError({ path, text: "" }, error));
    return [];
  }
}

/** The text with all that comes before one of its documents blanked out, so that lines and columns stay. */
function fromDocument(text: string, index: number): string {
  const roots = yamlTrees(text, maxDepth).filter((root) => root.kind !== "scalar" || root.value !== null);
  const start = roots[index]?.offset ?? 0;
  return text.slice(0, start).replace(/[^\n]/g, " ") + text.slice(start);
}

/** A fault's path starts with its manifest's index in the request. One with no path is about the whole import. */
function findingOf(fault: Fault, manifests: Manifest[], severity: Finding["severity"]): Finding {
  const [, index = 0, inner = ""] = /^\/(\d+)(.*)$/s.exec(fault.path) ?? [];
  const { source = { path: "", text: "" }, pointer = "" } = manifests[Number(index)]?.place() ?? {};
  const message = fault.path === "" ? fault.message : fault.message.replace(fault.path, () => inner || "The manifest");
  return findingAt(source, { code: fault.code, path: pointer + inner, message }, severity);
}
