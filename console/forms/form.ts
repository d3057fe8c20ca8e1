import { type Child, createOutlet, element } from "../view/dom.js";
import { attempt } from "../view/problem.js";

/**
 * A form that shows why it failed below itself and keeps what was typed. Ctrl+Enter submits it from any field, and
 * never from a button. A double click, or a key that is held down, submits it once.
 */
export function createForm(submit: (button: HTMLElement | null) => Promise<unknown>, ...content: Child[]) {
  const outlet = createOutlet();
  const form = element("form", { novalidate: true }, content, outlet);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(outlet, () => submit(event.submitter));
  });
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const isShortcut = event.ctrlKey || event.metaKey;
    const isField = event.target instanceof Element && event.target.matches("input, select, textarea");
    if (isShortcut || (event.repeat && !(event.target instanceof HTMLTextAreaElement))) event.preventDefault();
    if (isShortcut && isField && !event.repeat) form.requestSubmit();
  });
  return form;
}

export function actions(primary: string, ...others: Child[]): HTMLElement {
  return element("div", { class: "actions" }, element("button", { class: "primary" }, primary), others);
}
