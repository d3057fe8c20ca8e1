import { digestOf } from "../../base/digest.js";
import type { AliasTarget } from "../store/chains.js";

/**
 * The version that an alias gives one run. A user or a conversation (`subject`) has a fixed place from 0 to 100 for each
 * chain, on every replica and whatever the versions, so a share that grows keeps all who were in it.
 */
export function versionFor(chainName: string, { version, canary }: AliasTarget, subject: string | undefined): number {
  if (!canary) return version;
  const place =
    subject === undefined
      ? Math.random()
      : Number.parseInt(digestOf(`${chainName} ${subject}`).slice(0, 8), 16) / 2 ** 32;
  return place * 100 < canary.percent ? canary.version : version;
}

/**
 * The changes of version that setting an alias puts its callers through. What an alias promises is its main version, so
 * taking a canary away breaks nothing, and a canary that is already there has been let in.
 */
export function movesOf(
  before: AliasTarget | undefined,
  { version, canary }: AliasTarget,
): [from: number, to: number][] {
  const moves: [number, number][] = [];
  const was = before?.version ?? version;
  if (was !== version) moves.push([was, version]);
  if (!canary || (was === version && before?.canary?.version === canary.version)) return moves;
  for (const from of new Set([was, version])) if (from !== canary.version) moves.push([from, canary.version]);
  return moves;
}
