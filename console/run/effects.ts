import type { Call, Step } from "../../schemas/step.js";
import type { FollowedRun } from "../api/followed-run.js";
import { type Child, createOutlet, element, slot } from "../view/dom.js";
import { stringOf, valuesOf } from "../view/values.js";

const mostListed = 20;

interface Effects {
  /** Unsafe calls that were sent and got no answer. */
  unknown: string[];
  /** Those that were answered, in a run that then did not succeed. */
  delivered: string[];
  /** The run made some that its trace does not show. */
  isUntraced: boolean;
}

/** What a run may have done in the world that its status does not tell. */
export function effectsNotice(followed: FollowedRun): HTMLElement {
  const view = createOutlet();
  const show = slot(view, effectsView);
  followed.watch(() => show(effectsOf(followed)));
  return view;
}

function effectsOf({ run, steps, isActive, trouble }: FollowedRun): Effects {
  const isCutShort = run.status === "failed" || run.status === "cancelled";
  const isInFlight = (call: Call) => isActive && !trouble && !call.error;
  const listed = (counts: (call: Call, step: Step) => boolean) =>
    steps.flatMap((step) =>
      step.calls
        .filter((call) => call.unsafe && !call.replayed && !call.undelivered && counts(call, step))
        .map((call) => `${describeCall(call)}, at ${step.path}`),
    );
  const unknown = listed(
    (call, step) => call.reply === undefined && !isInFlight(call) && !wasAnsweredLater(call, step),
  );
  const delivered = listed((call) => isCutShort && call.reply !== undefined);
  const isUntraced = isCutShort && run.had_effects === true && unknown.length + delivered.length === 0;
  return { unknown, delivered, isUntraced };
}

/** A call with an idempotency key is sent again until it has an answer. */
function wasAnsweredLater(call: Call, { calls }: Step): boolean {
  const later = calls.slice(calls.indexOf(call) + 1).filter(({ reply }) => reply !== undefined);
  return later.some(({ request }) => JSON.stringify(request) === JSON.stringify(call.request));
}

function describeCall({ type, request }: Call): string {
  const { method, url, server, tool, command } = valuesOf(request);
  return [method, url, server, tool, command].filter(stringOf).join(" ") || `${type} call`;
}

function effectsView({ unknown, delivered, isUntraced }: Effects): Child {
  if (unknown.length + delivered.length === 0 && !isUntraced) return undefined;
  const advice = " Check with the receiver before you run this again.";
  return element(
    "div",
    { class: "notice effects", role: "alert" },
    isUntraced && element("p", {}, element("b", {}, "An unsafe call may have been delivered."), advice),
    callList(unknown, "Sent with no answer, and may have been delivered.", advice),
    callList(delivered, "Delivered before the run stopped.", " A new run would send it again."),
  );
}

function callList(calls: string[], finding: string, advice: string): Child {
  if (calls.length === 0) return undefined;
  const items = calls.slice(0, mostListed).map((call) => element("li", {}, element("code", {}, call)));
  const rest = calls.length > mostListed && element("li", {}, `and ${calls.length - mostListed} more, in the trace`);
  return [element("p", {}, element("b", {}, finding), advice), element("ul", {}, items, rest)];
}
