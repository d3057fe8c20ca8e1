import { hasEnded } from "../../../schemas/run.js";
import type { ResumeRequest } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { answeredAlready, decideApproval } from "../../chains/decide-approval.js";
import { storedForm } from "../../chains/engine/packed-fields.js";
import { answerRun, saveTokens } from "../store/run-writes.js";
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
  const segment = writeSegment({ entries: [storedForm(answered)] });
  const renewing = answer.tokens ? [saveTokens(id, { ...tokensOf(row), ...answer.tokens })] : [];
  if (await deps.store.database.commit([...answerRun(namespace, id, answered.key, segment), ...renewing]))
    throw answeredAlready();
  await enqueueIfQueued(deps, id);
}
