import { type Child, element } from "../view/dom.js";
import { attempt } from "../view/problem.js";

/** A form that shows why it failed below itself and keeps what was typed. Ctrl+Enter submits it from any field. */
export function createForm(submit: (button: HTMLElement | null) => Promise<unknown>, ...content: Child[]) {
  const outlet = element("div", { class: "outlet" });
  const form = element("form", { novalidate: true }, content, outlet);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(outlet, () => submit(event.submitter));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return form;
}

export function actions(primary: string, ...others: Child[]): HTMLElement {
  return element("div", { class: "actions" }, element("button", { class: "primary" }, primary), others);
}
