import type { Values } from "../../schemas/json.js";
import type { Run, RunStatus } from "../../schemas/run.js";
import { yieldIfDue } from "../base/bounded/time-slice.js";
import { ChainyardError, toChainyardError } from "../base/errors.js";
import { toJsonInSlices } from "../base/text/write-json.js";
import type { CheckedChain } from "./compiler/chain.js";
import { pick } from "./compiler/declared.js";
import { openAskOf, pendingApprovalOf } from "./decide-approval.js";
import { rootContext } from "./engine/context.js";
import { mayHaveArrived, toRunError } from "./engine/entry.js";
import type { Execution } from "./engine/execution.js";
import { unseenFileWarnings } from "./engine/files.js";
import { Waiting } from "./engine/waiting.js";

export type RestedRun = Run & { status: RunStatus };

export type Outcome =
  | { status: "succeeded"; text: string; outputs?: Values }
  | { status: "waiting"; questions: Waiting["questions"]; text: string | undefined }
  | { status: "failed"; error: ChainyardError };

/**
 * Runs a chain until it ends or waits for a person, with no store. The service, the library and the command line all
 * come through here.
 */
export async function executeChain(chain: CheckedChain, inputs: Values, execution: Execution): Promise<Outcome> {
  const { runClock, caller } = execution;
  const { run_ms } = execution.resources.limits;
  const askedMs = execution.facts.budget?.timeout_ms ?? run_ms;
  const allowedMs = Math.min(askedMs, run_ms);
  if (askedMs > run_ms) {
    const message = `budget.timeout_ms (${askedMs}) is above limits.run_ms (${run_ms}), so the run ends at that limit.`;
    execution.warn({ code: "timeout_capped", message });
  }
  runClock.setAlarm({ allowedMs, ring: () => execution.abort(timedOut(allowedMs, run_ms)) });
  try {
    const context = rootContext(execution, caller.clock ? Number.POSITIVE_INFINITY : Date.now() + runClock.leftMs);
    const { outputs, main } = await chain.run(pick(inputs, chain.inputNames), context);
    const text = typeof main === "string" ? main : await toJsonInSlices(main ?? null);
    execution.answer.complete(text);
    for (const warning of unseenFileWarnings(execution.messageFiles, execution.journal.entries))
      execution.warn(warning);
    // Storing a large outcome takes a while, and so may what came just before.
    await yieldIfDue(execution.facts.run);
    return { status: "succeeded", text, outputs };
  } catch (thrown) {
    if (thrown instanceof Waiting) {
      const error = execution.windDown.stoppedBy;
      return error ? { status: "failed", error } : waitFor(thrown, execution);
    }
    // A call that the abort cut short fails in its own way, but the run ends for the abort's reason.
    const { aborted, reason } = execution.signal;
    const error = toChainyardError(thrown);
    return { status: "failed", error: aborted ? toChainyardError(reason).with({ path: error.details.path }) : error };
  } finally {
    runClock.setAlarm(undefined);
  }
}

/** A question to the user is the run's text for now, after whatever the run has said already. */
function waitFor(waiting: Waiting, { answer, clientTools, shownQuestion }: Execution): Outcome {
  // The user may be writing a reply, so no question that has come up since goes before the one that they saw.
  const questions = waiting.questions.toSorted(
    (a, b) => Number(b.key === shownQuestion) - Number(a.key === shownQuestion),
  );
  if (questions.length === 0 && clientTools?.hasCalls) return { status: "succeeded", text: answer.text };
  const asked = openAskOf({ questions });
  if (asked) answer.complete([answer.text, asked.message].filter(Boolean).join("\n\n"));
  return { status: "waiting", questions, text: asked && answer.text };
}

/** A run as callers see it, once an execution has brought it to this outcome. */
export function runAtRest(run: Run, execution: Execution, outcome: Outcome): RestedRun {
  const rested = { ...run, ...execution.summary };
  if (outcome.status === "waiting")
    return { ...rested, status: "waiting", text: outcome.text, waiting_for: outcome.questions.map(pendingApprovalOf) };
  const finished_at = new Date().toISOString();
  if (outcome.status === "succeeded") return { ...rested, ...outcome, ...handOver(run.id, execution), finished_at };
  const status = outcome.error.code === "cancelled" ? "cancelled" : "failed";
  return { ...rested, status, error: toRunError(outcome.error), text: execution.answer.text || undefined, finished_at };
}

/** What a run shows that has stopped for its caller's tools. */
function handOver(
  runId: string,
  { clientTools, journal }: Execution,
): Partial<Pick<Run, "finish_reason" | "tool_calls">> {
  if (!clientTools?.hasCalls) return {};
  return { finish_reason: "tool_calls", tool_calls: clientTools.handOver(runId, journal.entries.some(mayHaveArrived)) };
}

function timedOut(allowedMs: number, limitMs: number): ChainyardError {
  const limit = allowedMs < limitMs ? "budget.timeout_ms" : "limits.run_ms";
  return new ChainyardError("timeout", `The run did not finish within its ${limit} (${allowedMs}).`);
}
