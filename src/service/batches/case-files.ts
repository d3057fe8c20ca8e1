import type { Case } from "../../../schemas/dataset.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { admitFiles } from "../files/admit-files.js";
import type { BatchDeps } from "./batch-deps.js";

export type KeepFiles = (given: Case, user: string | undefined) => Promise<Case>;

/** Gives a case with its files as runs have them, and has the batch hold those. Their text is read when the case runs. */
export function caseFilesOf(
  deps: BatchDeps,
  { id, namespace }: { id: string; namespace: string },
  chain: CheckedChain,
): KeepFiles {
  return async (given, user) => {
    if (!chain.files.takesFiles) return given;
    const parts = { inputs: given.inputs };
    const { inputs = {}, intake } = await admitFiles(deps, { namespace, user }, parts, chain, { trusted: true });
    const keeping = intake?.keepFor({ namespace, by: "batch_id", id, user }) ?? [];
    if (keeping.length > 0) await deps.store.database.commit(keeping);
    return { ...given, inputs };
  };
}
