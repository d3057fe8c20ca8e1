import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Entry } from "../../chains/engine/entry.js";
import type { RecordedRun } from "../../chains/engine/recording.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { HistoryRange, Threads } from "./history.js";

/** What one save adds to a run's trace. It is stored as JSON, so its fields are a stored format. */
export interface Segment {
  /** Those that are new or have changed. */
  entries?: Entry[];
  steps?: StepRecord[];
  /** The execution whose `steps`, `kept` and `text` these are. Those of a later one take their place. */
  epoch?: number;
  /** The steps that went as in an earlier execution, with the places of their events in this one. */
  kept?: [key: string, opened: number, closed: number][];
  /** More of the answer, while the run has no `text` of its own. */
  text?: [from: number, added: string];
  /** The keys of the questions that the run last stopped for, which may since have been answered. */
  questions?: string[];
  /** What the run read of its conversation: by position, or in version 1 as a copy. */
  read?: HistoryRange[];
  /** The conversation's state as the run found it. It is written with `read`. */
  state?: Values;
  history?: Threads;
  /** A replay's copy of the run that it replays. */
  replayed?: RecordedRun;
}

/** Comes before the JSON. A replica that knows only version 1 fails on it, and so never takes the journal for empty. */
export const version2 = "v2";

export function writeSegment(segment: Segment): string {
  return version2 + toJson(segment);
}

export function readSegment(stored: string): Segment {
  return stored.startsWith(version2) ? fromJson(stored.slice(version2.length)) : liftVersion1(fromJson(stored));
}

interface Version1Trace {
  epoch: number;
  steps: StepRecord[];
  entries: Entry[];
  questions?: Entry[];
  text?: string;
  history?: Threads;
}

/** Version 1 stored single entries, and whole traces. Its entries hold every value in full, and have no `model`. */
function liftVersion1(stored: Entry | Version1Trace): Segment {
  for (const entry of "key" in stored ? [stored] : stored.entries)
    if (entry.type === "model" && entry.reply) entry.reply.released = true;
  if ("key" in stored) return { entries: [stored] };
  const { epoch, steps, entries, questions = [], text = "", history } = stored;
  const keys = new Set(entries.map(({ key }) => key));
  const notReached = questions.filter(({ key }) => !keys.has(key));
  return {
    epoch,
    steps,
    entries: [...entries, ...notReached],
    text: [0, text],
    questions: questions.map(({ key }) => key),
    history,
  };
}
