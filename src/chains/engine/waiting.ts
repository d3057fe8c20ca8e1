import type { CallEntry } from "./entry.js";

/** Thrown up through a run that has to wait for people, or for its next execution. It is no failure: nothing retries it or falls back from it. */
export class Waiting {
  constructor(readonly questions: CallEntry<"approval">[]) {}
}
