import { parseChainRef } from "../../../schemas/names.js";
import type { Rights } from "../../../schemas/rights.js";
import { ChainyardError } from "../../base/errors.js";

/** Whether there is more to check than its scopes when it starts a run. */
export function isRestricted({ chains, user, vars, costLimits, store }: Rights): boolean {
  return (chains ?? user ?? vars ?? costLimits ?? store) !== undefined;
}

export function mayRun({ chains }: Rights, ref: string): boolean {
  return !chains || chains.includes(ref) || chains.includes(parseChainRef(ref).name);
}

export function requireChains(key: Rights, refs: string[]): void {
  if (!key.chains || (refs.length > 0 && refs.every((ref) => mayRun(key, ref)))) return;
  throw forbidden(`This key can run only ${key.chains.join(", ")}.`);
}

/** The names of the chains whose runs and conversations it reaches, unless that is all of them. */
export function chainNamesOf({ chains }: Rights): string[] | undefined {
  return chains?.map((ref) => parseChainRef(ref).name);
}

export function forbidden(message: string): ChainyardError {
  return new ChainyardError("forbidden", message);
}

/** `startedBy` is the id of the key that started the run, batch or optimization. */
export function requireToCancel({ id, isStored }: Rights, startedBy: string | undefined): void {
  if (isStored && startedBy !== id) throw forbidden("A key that was made at run time can cancel only what it started.");
}
