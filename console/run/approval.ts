import type { PendingApproval } from "../../schemas/run.js";
import type { FollowedRun } from "../api/followed-run.js";
import { problemOf } from "../api/service-error.js";
import { createFields } from "../forms/fields.js";
import { actions, createForm } from "../forms/form.js";
import { announce } from "../view/announce.js";
import { type Child, element } from "../view/dom.js";

/**
 * A form for each thing that the run waits for. What is typed in one survives the answer to another. In a chat, a
 * question to the user needs none, since the next message answers it.
 */
export function approvalsOf(followed: FollowedRun, isInChat: boolean): HTMLElement {
  const view = element("div", { class: "approvals" });
  const forms = new Map<string, HTMLElement>();
  followed.watch(() => {
    const pending = followed.run.waiting_for?.filter(({ type }) => type !== "ask" || !isInChat) ?? [];
    for (const [id, form] of forms) form.hidden = !pending.some((each) => each.id === id);
    for (const each of pending.filter(({ id }) => !forms.has(id)))
      forms.set(each.id, view.appendChild((each.type === "ask" ? replyForm : approvalForm)(followed, each)));
  });
  return view;
}

function approvalForm(followed: FollowedRun, { id, path, message, outputs }: PendingApproval): HTMLElement {
  const fields = createFields(outputs, Object.keys(outputs), "/outputs");
  const reject = element("button", { class: "danger" }, "Reject");

  async function decide(button: HTMLElement | null) {
    const approved = button !== reject;
    await answer(followed, { id, approved, outputs: approved ? fields.read() : fields.readValid() }).catch(
      fields.blame,
    );
    announce(approved ? "Approved" : "Rejected");
  }

  const form = waitingForm("Approval", path, decide, [
    element("p", { class: "question" }, message),
    fields.views,
    actions("Approve", reject),
  ]);
  // A browser takes Enter in a field for a press of the first button, which here may pay.
  form.addEventListener("keydown", (event) => {
    const isInField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.key === "Enter" && isInField) event.preventDefault();
  });
  return form;
}

function replyForm(followed: FollowedRun, { id, path, message }: PendingApproval): HTMLElement {
  const reply = element("textarea", { rows: 1, "aria-label": "Reply", placeholder: "The user's reply" });
  return waitingForm("Question", path, () => answer(followed, { id, outputs: { output: reply.value } }), [
    // The first question is the run's text, which stands above.
    !followed.run.text?.endsWith(message) && element("p", { class: "question" }, message),
    element("div", { class: "composer" }, reply, actions("Send reply")),
  ]);
}

function waitingForm(title: string, path: string, submit: Parameters<typeof createForm>[0], content: Child) {
  const form = createForm(submit, element("p", { class: "place" }, `${title} at `, element("code", {}, path)), content);
  form.className = "approval";
  form.ariaLabel = `${title} at ${path}`;
  return form;
}

/** A form goes once the run has moved on, so a refusal for that reason is said where it will still be seen. */
async function answer(followed: FollowedRun, body: object): Promise<void> {
  await followed.act("resume", body).catch((error) => {
    const { code, detail } = problemOf(error);
    if (code === "conflict" || code === "not_found") announce(`Your answer was not taken. ${detail}`);
    throw error;
  });
}
