import type { Context } from "./context.js";
import { answerFrom, recall } from "./effect.js";
import type { CallEntry, Decision, Question } from "./entry.js";
import { nextEffectKey } from "./position.js";
import { Waiting } from "./waiting.js";

/** A person's decision. Until it is in the journal the run waits; it then runs again, and finds it there. */
export async function askPerson(context: Context, question: Question): Promise<Decision> {
  const { journal, recording } = context.execution;
  const key = nextEffectKey(context.position);
  const known = journal.get(key);
  if (known) return recall(context, known);
  const entry: CallEntry<"approval"> = { key, type: "approval", request: question, started_at: Date.now() };
  const recorded = recording?.take(entry);
  if (recorded) return answerFrom(context, { ...entry, replays: recorded.key }, recorded);
  const kept = journal.keepRequest(entry);
  if (kept) await kept;
  journal.show(entry);
  throw new Waiting([entry]);
}
