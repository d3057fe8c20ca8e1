import type { Run } from "../../../schemas/run.js";
import type { Entry } from "../../chains/engine/entry.js";

/** The request that started a run. It is stored with the run, so that it outlasts the queue and any wait. */
export interface Origin {
  request_id?: string;
  traceparent?: string;
}

/** An execution that is about to begin. */
export interface Subject {
  namespace: string;
  run: Run;
  request: { origin?: Origin };
  /** What its earlier executions journalled, and how long they took. */
  entries: Entry[];
  activeMs: number;
}
