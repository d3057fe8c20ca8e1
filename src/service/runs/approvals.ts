import { hasEnded } from "../../../schemas/run.js";
import type { ResumeRequest, Tokens } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { answeredAlready, decideApproval } from "../../chains/decide-approval.js";
import type { Entry } from "../../chains/engine/entry.js";
import { storedForm } from "../../chains/engine/packed-fields.js";
import type { Statement } from "../store/database.js";
import { answerRun, saveTokens } from "../store/run-writes.js";
import type { WholeRunRow } from "../store/runs.js";
import { readTrace } from "./read-run.js";
import { found, tokensOf } from "./record.js";
import { enqueueIfQueued, type RunDeps } from "./run-deps.js";
import { writeSegment } from "./segment.js";

/** Records a person's answer, if it is the first, and has the run go on. */
export async function answerApproval(
  deps: RunDeps,
  namespace: string,
  id: string,
  answer: ResumeRequest,
  by: string | undefined,
): Promise<void> {
  const row = found(await deps.runs.whole(id), namespace, id);
  if (hasEnded(row.status))
    throw new ChainyardError("conflict", `The run has ended (${row.status}), and waits for no answer.`);
  const answered = decideApproval(await readTrace(deps, row), answer, by);
  if (await deps.store.database.commit(answerStatements(row, answered, answer.tokens))) throw answeredAlready();
  await enqueueIfQueued(deps, id);
}

/** `tokens` are fresh ones, in place of those that the run has. */
export function answerStatements(row: WholeRunRow, answered: Entry, tokens: Tokens | undefined): Statement[] {
  const segment = writeSegment({ entries: [storedForm(answered)] });
  const renewing = tokens ? [saveTokens(row.id, { ...tokensOf(row), ...tokens })] : [];
  return [...answerRun(row.namespace, row.id, answered.key, segment), ...renewing];
}
