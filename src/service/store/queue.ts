/** Wakes workers for runs whose row says `queued`. The row is the truth, so a run may be handed out needlessly. */
export interface Queue {
  /** Call it after the row is committed. Adding the same run and epoch again, while its job is there, does nothing. */
  add(runId: string, epoch: number): Promise<void>;
  /** Hands out runs, oldest first and at most `limits.background_runs` at a time, until `stop`. */
  start(execute: (runId: string) => Promise<void>): Promise<void>;
  /** Hands out no more runs, and does not wait for those that are executing. */
  stop(): Promise<void>;
  close(): Promise<void>;
}
