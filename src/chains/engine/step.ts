import type { Values } from "../../../schemas/json.js";
import { forbidSuspension, suspendable } from "../../base/bounded/suspension.js";
import { toChainyardError } from "../../base/errors.js";
import type { Context } from "./context.js";
import { toRunError } from "./entry.js";
import { giveWay } from "./give-way.js";
import { Waiting } from "./waiting.js";

/** What a chain gives: its outputs, its main output, and that output's name where it has one. */
export interface Result {
  outputs: Values;
  main: unknown;
  mainName: string | undefined;
}

export interface StepDefinition {
  type: string;
  pointer: string;
  /** Turns what the step was given into its inputs. */
  prepare(given: Values, context: Context): Values;
  run(inputs: Values, context: Context): Promise<Result>;
}

/** About what a step's own fields take up in the trace. */
const stepBytes = 200;

/** Runs one chain as a step of the trace. A failure leaves it with the path of the step that it came from. */
export async function runStep(definition: StepDefinition, given: Values, context: Context): Promise<Result> {
  const { trace, journal, observer } = context.execution;
  forbidSuspension();
  context.signal.throwIfAborted();
  const turn = giveWay(context);
  if (turn) await turn;
  const pointer = context.insideRef ? undefined : definition.pointer;
  const step = trace.open(context.position.key, context.path, definition.type, pointer, context.action?.call);
  observer?.stepOpened(step);
  try {
    const prepared = suspendable(() => definition.prepare(given, context), context.signal);
    const inputs = prepared instanceof Promise ? await prepared : prepared;
    const keptInputs = journal.keep(step, "inputs", inputs, stepBytes + context.path.length);
    const ownTurn = keptInputs?.then(() => context.signal.throwIfAborted()) ?? giveWay(context);
    if (ownTurn) await ownTurn;
    const result = await definition.run(inputs, context);
    const nextTurn = giveWay(context);
    if (nextTurn) await nextTurn;
    const keptOutputs = journal.keep(step, "outputs", result.outputs);
    if (keptOutputs) await keptOutputs.then(() => context.signal.throwIfAborted());
    if (context.action?.shows(result.main)) step.action = { ...context.action.call, output: result.main };
    trace.close(step, "succeeded");
    return result;
  } catch (thrown) {
    if (thrown instanceof Waiting) {
      trace.close(step, "waiting");
      throw thrown;
    }
    const error = toChainyardError(thrown);
    const placed = error.details.path === undefined ? error.with({ path: context.path }) : error;
    if (!context.signal.aborted) step.error = toRunError(placed);
    trace.close(step, context.signal.aborted ? "cancelled" : "failed");
    throw placed;
  } finally {
    observer?.stepClosed(step);
  }
}
