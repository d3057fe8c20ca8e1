import type { PendingApproval } from "../../schemas/run.js";
import type { FollowedRun } from "../api/followed-run.js";
import { route, send } from "../api/request.js";
import { createFields } from "../forms/fields.js";
import { actions, createForm } from "../forms/form.js";
import { announce } from "../view/announce.js";
import { element } from "../view/dom.js";

/** A form for each approval that the run waits for. What is typed in one survives the answer to another. */
export function approvalsOf(followed: FollowedRun): HTMLElement {
  const view = element("div", { class: "approvals" });
  const forms = new Map<string, HTMLElement>();
  followed.watch(() => {
    const pending = followed.run.waiting_for ?? [];
    for (const [id, form] of forms) form.hidden = !pending.some((approval) => approval.id === id);
    for (const approval of pending) {
      if (!forms.has(approval.id)) forms.set(approval.id, view.appendChild(approvalForm(followed, approval)));
    }
  });
  return view;
}

function approvalForm(followed: FollowedRun, { id, path, message, outputs }: PendingApproval): HTMLElement {
  const fields = createFields(outputs, Object.keys(outputs), "/outputs");
  const reject = element("button", { class: "danger" }, "Reject");
  const form = createForm(
    async (button) => {
      const approved = button !== reject;
      const answer = { id, approved, outputs: fields.read() };
      await send("POST", route`/runs/${followed.run.id}/resume`, answer).catch(fields.blame);
      announce(approved ? "Approved" : "Rejected");
      void followed.follow();
    },
    element("p", { class: "place" }, "Waiting for approval at ", element("code", {}, path)),
    element("p", { class: "question" }, message),
    fields.views,
    actions("Approve", reject),
  );
  form.className = "approval";
  form.ariaLabel = `Approval at ${path}`;
  return form;
}
