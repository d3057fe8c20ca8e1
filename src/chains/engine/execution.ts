import type { Values } from "../../../schemas/json.js";
import type { Gate } from "../../base/bounded/gate.js";
import type { Journal } from "./journal.js";
import type { Observer } from "./observer.js";
import type { Progress } from "./progress.js";
import type { Recording } from "./recording.js";
import type { Resources } from "./resources.js";
import type { Spending } from "./spending.js";

/** What was said and answered in one turn. */
export interface Exchange {
  input: string;
  output: string;
}

/** Earlier exchanges, oldest first, by thread: "" is the conversation's, and a name is that chain's own. */
export type History = ReadonlyMap<string, readonly Exchange[]>;

/** One pass over a run, from its start until it ends or waits. A run that is recovered or resumed has several. */
export interface Execution {
  readonly resources: Resources;
  readonly namespace: string;
  /** What templates read as `run` and `vars`. */
  readonly run: { id: string; user?: string; conversation_id?: string };
  readonly vars: Values;
  /** When the run, or the run that it replays, was created. Templates' clock stands still there. */
  readonly startedAt: number;
  readonly history: History;
  /** A caller's system text, for the calls that see the conversation. */
  readonly system: string | undefined;
  /** What chains with their own memory add to it if the run succeeds, by place, so that a retry replaces its last try. */
  readonly remembered: Map<string, Exchange & { thread: string }>;
  /** Whether someone may read the answer while it is written. */
  readonly streams: boolean;
  readonly journal: Journal;
  /** The calls of the run that this one replays. */
  readonly recording: Recording | undefined;
  readonly progress: Progress;
  readonly spending: Spending;
  readonly gate: Gate;
  readonly observer: Observer;
}
