import type { Feedback, FeedbackRequest } from "../../../schemas/feedback.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { isAtRest } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import { replaceFeedback } from "../store/run-writes.js";
import { found } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import type { Watcher } from "./watcher.js";

/** It takes the place of the run's earlier feedback, in the totals of usage too. */
export async function giveFeedback(
  { store, runs }: RunDeps,
  watcher: Watcher,
  namespace: string,
  id: string,
  given: FeedbackRequest,
  fromUser: boolean,
): Promise<Feedback> {
  const feedback = { ...given, score: Number(given.score), from_user: fromUser || undefined };
  const { status } = await watcher.get(namespace, id);
  if (!isAtRest(status))
    throw new ChainyardError("conflict", `The run is still ${status}. Give feedback once it has answered.`);
  for (;;) {
    const row = found(await runs.get(id), namespace, id);
    if (fromUser && row.feedback !== null && !fromJson<Feedback>(row.feedback).from_user)
      throw new ChainyardError("conflict", "The run has been reviewed, and a user's key cannot replace that feedback.");
    if (!(await store.database.commit([replaceFeedback(row, feedback.score, toJson(feedback))]))) return feedback;
  }
}
