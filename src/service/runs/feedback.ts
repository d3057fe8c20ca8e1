import type { Feedback, FeedbackRequest } from "../../../schemas/feedback.js";
import { toJson } from "../../../schemas/json-text.js";
import { isAtRest } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import { saveFeedback } from "../store/run-writes.js";
import type { RunDeps } from "./run-deps.js";
import type { Watcher } from "./watcher.js";

/** It takes the place of the run's earlier feedback, in the totals of usage too. */
export async function giveFeedback(
  { store }: RunDeps,
  watcher: Watcher,
  namespace: string,
  id: string,
  given: FeedbackRequest,
): Promise<Feedback> {
  const feedback = { ...given, score: Number(given.score) };
  const { status } = await watcher.get(namespace, id);
  if (!isAtRest(status))
    throw new ChainyardError("conflict", `The run is still ${status}. Give feedback once it has answered.`);
  if (await store.database.commit([saveFeedback(id, feedback.score, toJson(feedback))]))
    throw new ChainyardError("not_found", `The run "${id}" has been deleted.`);
  return feedback;
}
