import { pointerTo, type Values } from "../../schemas/json.js";
import { type ChainRef, chainRefSchema, parseChainRef } from "../../schemas/names.js";
import { mapChildren } from "../../schemas/spec.js";
import { type Finding, findingAt, hasErrors } from "./findings.js";
import type { SpecFile } from "./spec-file.js";

/** A `ref` in a file, with the file that it stands for if there is one. */
export interface Link extends ChainRef {
  ref: string;
  /** The place of the `ref` chain. */
  pointer: string;
  target?: SpecFile;
}

export interface LinkedFile {
  file: SpecFile;
  links: Link[];
}

/** The files and all that they refer to, each after those that it needs. A cycle is noted where it closes. */
export function inDependencyOrder(
  files: SpecFile[],
  find: (ref: ChainRef, from: SpecFile) => SpecFile | undefined,
): LinkedFile[] {
  const ordered = new Map<SpecFile, LinkedFile>();
  const visit = (file: SpecFile, ancestors: SpecFile[]) => {
    if (ordered.has(file)) return;
    const trail = [...ancestors, file];
    const links = linksIn(file.spec, "").map((link) => ({ ...link, target: find(link, file) }));
    for (const link of links) {
      if (!link.target) continue;
      if (!trail.includes(link.target)) visit(link.target, trail);
      else {
        const cycle = [...trail.slice(trail.indexOf(link.target)), link.target].map(({ name }) => name).join(" → ");
        noteLink(file, link, "ref_cycle", `which closes a cycle: ${cycle}. To repeat a chain, use a loop.`);
      }
    }
    ordered.set(file, { file, links });
  };
  for (const file of files) visit(file, []);
  return [...ordered.values()];
}

/** Among files that are stored together, a bare name means the file; a version or an alias means what is stored. */
export function byBareName(files: SpecFile[]): (ref: ChainRef) => SpecFile | undefined {
  return ({ name, at }) => (at === undefined ? files.find((file) => file.name === name) : undefined);
}

/** Whether the file is worth checking. One that refers to a file with errors is not, and is told so. */
export function isCheckable({ file, links }: LinkedFile): boolean {
  if (hasErrors(file.findings)) return false;
  for (const link of links) {
    if (link.target && hasErrors(link.target.findings))
      noteLink(file, link, "unknown_ref", `but ${link.target.path} has errors. Mend that file first.`);
  }
  return !hasErrors(file.findings);
}

export function noteLink(file: SpecFile, link: Link, code: string, complaint: string, severity?: Finding["severity"]) {
  const path = pointerTo(link.pointer, "chain");
  file.findings.push(findingAt(file, { path, code, message: `${path} is "${link.ref}", ${complaint}` }, severity));
}

/** A copy of the file's spec with each `ref` chain replaced. */
export function withLinks({ file, links }: LinkedFile, replace: (ref: Values, link: Link) => Values): Values {
  const byPointer = new Map(links.map((link) => [link.pointer, link]));
  const visit = (spec: Values, pointer: string): Values => {
    const [copy, link] = [mapChildren(spec, pointer, visit), byPointer.get(pointer)];
    return link ? replace(copy, link) : copy;
  };
  return visit(file.spec, "");
}

function linksIn(spec: Values, pointer: string): Link[] {
  const ref = spec.type === "ref" ? chainRefSchema.safeParse(spec.chain).data : undefined;
  const links: Link[] = ref === undefined ? [] : [{ ref, pointer, ...parseChainRef(ref) }];
  mapChildren(spec, pointer, (child, at) => links.push(...linksIn(child, at)));
  return links;
}
