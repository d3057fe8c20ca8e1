import type { Run } from "../../schemas/run.js";
import type { FollowedRun } from "../api/followed-run.js";
import { route, send } from "../api/request.js";
import type { Trouble } from "../api/service-error.js";
import { element, slot } from "../view/dom.js";
import { attempt, problemView } from "../view/problem.js";
import { approvalsOf } from "./approval.js";

/** What a run has to say: its text as it is written, its approvals, its error, and a way to cancel it. */
export function outcomeOf(followed: FollowedRun): HTMLElement {
  const text = element("p", { class: "answer", "aria-live": "polite" });
  const notes = element("div", { class: "outlet" });
  const outlet = element("div", { class: "outlet" });
  const cancelRun = async () => {
    await send("POST", route`/runs/${followed.run.id}/cancel`);
    void followed.follow();
  };
  const cancel = element("button", { class: "small", click: () => attempt(outlet, cancelRun) }, "Cancel run");
  const showNotes = slot(
    notes,
    ({ error, warnings, trouble }: Pick<Run, "error" | "warnings"> & { trouble?: Trouble }) => [
      warnings?.map(({ message, path }) => element("p", { class: "notice" }, message, path && ` (at ${path})`)),
      error && problemView({ ...error, detail: error.message }),
      trouble && problemView(trouble),
    ],
  );

  followed.watch(() => {
    const { run, trouble, isActive } = followed;
    if (text.textContent !== followed.text) text.textContent = followed.text;
    // A screen reader waits for the whole answer, and is not told each piece.
    text.ariaBusy = String(isActive);
    cancel.hidden = !isActive && run.status !== "waiting";
    showNotes({ error: run.error, warnings: run.warnings, trouble });
  });
  return element("div", { class: "outcome" }, text, approvalsOf(followed), notes, cancel, outlet);
}
