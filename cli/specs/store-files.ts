import { dirname, resolve } from "node:path";
import type { Values } from "../../schemas/json.js";
import { type ChainRef, nameSchema } from "../../schemas/names.js";
import { didYouMean } from "../../src/base/text/suggest.js";
import type { Runnable } from "../../src/service/catalog/catalog.js";
import { inDependencyOrder, isCheckable, type LinkedFile, noteLink, withLinks } from "./dependency-order.js";
import { findingAt, findingsOfError } from "./findings.js";
import { chainNameOf, readSpecFile, type SpecFile, specPathsIn } from "./spec-file.js";

interface Store {
  put(name: string, spec: Values): Promise<Runnable>;
}

export type StoredFiles = Map<SpecFile, Runnable | undefined>;

/**
 * Stores files in a catalog. A ref means the file of
 * that name beside its own, or else among those given. It gives them all, each with its chain unless it has errors.
 */
export async function storeFiles(given: SpecFile[], catalog: Store, maxDepth: number): Promise<StoredFiles> {
  const known = new Map(given.map((file) => [resolve(file.path), file]));
  const siblingsOf = (file: SpecFile) => specPathsIn(dirname(file.path));
  const find = ({ name }: ChainRef, from: SpecFile) => {
    const path = siblingsOf(from).find((sibling) => chainNameOf(sibling) === name);
    if (path === undefined) return given.find((file) => file.name === name);
    if (!known.has(resolve(path))) known.set(resolve(path), readSpecFile(path, maxDepth));
    return known.get(resolve(path));
  };

  const stored: StoredFiles = new Map();
  for (const linked of inDependencyOrder(given, find)) {
    const { file, links } = linked;
    stored.set(file, isCheckable(linked) ? await store(linked, stored, catalog) : undefined);
    for (const link of links) {
      if (!link.target) {
        // The catalog's advice, to store it first, is of no use here.
        file.findings = file.findings.filter(({ path }) => path !== `${link.pointer}/chain`);
        const hint = didYouMean(link.name, [...siblingsOf(file).map(chainNameOf), ...given.map(({ name }) => name)]);
        noteLink(file, link, "unknown_ref", `but there is no file of that name beside this one.${hint}`);
      } else if (link.at !== undefined) {
        noteLink(file, link, "unchecked_ref", `which only a server has. ${link.target.path} stands in.`, "warning");
      }
    }
  }
  return stored;
}

async function store(linked: LinkedFile, stored: StoredFiles, catalog: Store): Promise<Runnable | undefined> {
  const { file } = linked;
  const spec = withLinks(linked, (ref, { name, target }) => {
    const version = target && stored.get(target)?.stored?.version;
    // A ref with no file must not find one of its name that was given in another folder.
    return { ...ref, chain: `${name}@${version ?? "missing"}` };
  });
  try {
    const runnable = await catalog.put(nameSchema.safeParse(file.name).data ?? "chain", spec);
    file.findings.push(...runnable.chain.warnings.map((warning) => findingAt(file, warning, "warning")));
    return runnable;
  } catch (error) {
    file.findings.push(...findingsOfError(file, error));
    return undefined;
  }
}
