import { type CheckResult, chainSchema, checkResultSchema, type StoredChain } from "../../schemas/chain.js";
import type { Values } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import { mapChildren } from "../../schemas/spec.js";
import { sortedKeys } from "../../src/base/digest.js";
import type { Fault } from "../../src/base/errors.js";
import { breakingChanges } from "../../src/service/catalog/breaking-changes.js";
import { aboutTheRequest, type Remote } from "../remote.js";
import { byBareName, inDependencyOrder, isCheckable, type LinkedFile, withLinks } from "./dependency-order.js";
import { findingAt, findingsOfError } from "./findings.js";
import type { SpecFile } from "./spec-file.js";

export interface Change {
  status: "created" | "updated" | "unchanged";
  /** The latest version that the server has now. */
  latest?: StoredChain;
  /** The spec with the files that the server lacks written into it. */
  whole: Values;
}

type Plan = Map<SpecFile, Change>;

/** Has the server check every file, storing nothing. It gives those that passed, in the order to store them in. */
export async function planChanges(files: SpecFile[], remote: Remote, guardedAlias?: string): Promise<Plan> {
  const plan: Plan = new Map();
  for (const linked of inDependencyOrder(files, byBareName(files))) {
    if (!isCheckable(linked)) continue;
    const { file } = linked;
    try {
      const { whole, written } = withPendingFiles(linked, plan);
      const result = await remote.send(checkResultSchema, "POST", "/v1/check", whole);
      const isOwn = ({ path }: Fault) => !written.some((pointer) => isInside(path, pointer));
      file.findings.push(
        ...result.errors.map((error) => findingAt(file, atItsRef(error, written))),
        ...result.warnings.filter(isOwn).map((warning) => findingAt(file, warning, "warning")),
      );
      if (!result.valid) continue;
      if (guardedAlias !== undefined) await guardAlias(file, result, guardedAlias, remote);
      const latest = await remote.find(chainSchema, `/v1/chains/${file.name}`);
      const isSame = latest && written.length === 0 && (await isStoredAs(linked, latest, remote));
      plan.set(file, { status: isSame ? "unchanged" : latest ? "updated" : "created", latest, whole });
    } catch (error) {
      file.findings.push(...findingsOfError(file, aboutTheRequest(error)));
    }
  }
  return plan;
}

/** The server cannot follow a ref to what it does not have yet. A pipeline of one step takes and gives the same. */
function withPendingFiles(linked: LinkedFile, plan: Plan): { whole: Values; written: string[] } {
  const written: string[] = [];
  const whole = withLinks(linked, (ref, { target, pointer }) => {
    const change = target && plan.get(target);
    if (!change || change.status === "unchanged") return ref;
    written.push(pointer);
    const { chain, ...fields } = ref;
    return { description: change.whole.description, ...fields, type: "pipeline", steps: [change.whole] };
  });
  return { whole, written };
}

function isInside(path: string, ref: string): boolean {
  return `${path}/`.startsWith(`${ref}/steps/0/`);
}

/** A fault in a spec that was written in belongs to the ref that stands there in the file. */
function atItsRef(fault: Fault, written: string[]): Fault {
  const ref = written.find((pointer) => isInside(fault.path, pointer));
  if (ref === undefined) return fault;
  const path = `${ref}/chain`;
  return { ...fault, path, message: fault.message.replace(fault.path, () => path) };
}

async function guardAlias(file: SpecFile, result: CheckResult, alias: string, remote: Remote): Promise<void> {
  const current = await remote.find(chainSchema, `/v1/chains/${file.name}@${alias}`);
  if (!current) return;
  for (const { path, message: reason } of breakingChanges(current, { ...current, ...result })) {
    const message = `${reason} That would break callers of ${file.name}@${alias}. Add --force to move the alias anyway.`;
    file.findings.push(findingAt(file, { path, code: "breaking_change", message }));
  }
}

/** Whether storing the file would change nothing: it says the same, and its refs still mean the same versions. */
async function isStoredAs(linked: LinkedFile, latest: StoredChain, remote: Remote): Promise<boolean> {
  const pins = new Map<string, string>();
  for (const { ref, name } of linked.links) {
    if (!pins.has(ref)) pins.set(ref, `${name}@${(await remote.find(chainSchema, `/v1/chains/${ref}`))?.version}`);
  }
  const pinned = withLinks(linked, (spec, { ref }) => ({ ...spec, chain: pins.get(ref) }));
  const inOrder = (spec: Values): Values => sortedKeys(mapChildren(spec, "", inOrder));
  return toJson(inOrder(pinned)) === toJson(inOrder(latest.spec));
}
