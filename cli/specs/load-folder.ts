import type { Logger } from "pino";
import type { Limits } from "../../schemas/limits.js";
import { hasCode } from "../../src/base/errors.js";
import type { Catalog } from "../../src/service/catalog/catalog.js";
import { byBareName, inDependencyOrder, isCheckable } from "./dependency-order.js";
import { findingLine, findingsOfError, hasErrors } from "./findings.js";
import { chainNameOf, checkNames, readSpecFile, type SpecFile, specPathsIn } from "./spec-file.js";

const namespace = "default";

/** Stores the folder's specs whose names are free. What is stored is never touched, and a bad spec is only a warning. */
export async function loadFolder(folder: string, catalog: Catalog, limits: Limits, log: Logger): Promise<void> {
  const files: SpecFile[] = [];
  const kept: string[] = [];
  for (const path of specPathsIn(folder)) {
    if (await isStored(catalog, chainNameOf(path))) kept.push(chainNameOf(path));
    else files.push(readSpecFile(path, limits.json_depth));
  }
  checkNames(files, "error");

  const loaded: string[] = [];
  for (const linked of inDependencyOrder(files, byBareName(files))) {
    const { file } = linked;
    if (isCheckable(linked)) {
      await catalog
        .put(namespace, file.name, file.spec)
        .catch((error: unknown) => file.findings.push(...findingsOfError(file, error)));
    }
    if (!hasErrors(file.findings)) loaded.push(file.name);
    else log.warn(`Left out ${file.name}: ${file.findings.map(findingLine).join("; ")}`);
  }
  if (loaded.length > 0) log.info(`Loaded from ${folder}: ${loaded.join(", ")}`);
  if (kept.length > 0) log.info(`Kept as stored: ${kept.join(", ")}. To update them: chainyard apply ${folder}`);
}

async function isStored(catalog: Catalog, name: string): Promise<boolean> {
  try {
    await catalog.get(namespace, name);
    return true;
  } catch (error) {
    if (hasCode(error, "not_found")) return false;
    throw error;
  }
}
