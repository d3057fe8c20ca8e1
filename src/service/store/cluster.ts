/** What one replica tells the others about a run. A signal carries only the run's id: the row is the truth. */
export type RunSignal =
  /** Its row has changed: it has ended, waits, or has saved its progress. */
  | "changed"
  /** A reader asks whoever executes it to save its progress. */
  | "report"
  /** A caller asks whoever executes it to cancel it. */
  | "cancel";

export interface ClusterListener {
  signalled(signal: RunSignal, runId: string): void;
  /** Signals may have been missed, so rows must be read again. */
  reconnected(): void;
}

/** The processes that share a store. With SQLite that is this process alone. */
export interface Cluster {
  /** This process, as the owner of runs. It is new at each start. */
  readonly replica: string;
  /** Of these replicas, those that have stopped, or have been silent for longer than `limits.takeover_ms`. */
  departed(replicas: string[]): Promise<string[]>;
  /** Tells the other replicas, at best effort. It never throws. */
  signal(signal: RunSignal, runId: string): void;
  listen(listener: ClusterListener): void;
  close(): Promise<void>;
}
