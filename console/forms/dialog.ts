import { type Child, element } from "../view/dom.js";
import { actions, createForm } from "./form.js";

/** A form in a dialog, which closes once `submit` has succeeded, or when the page is left. */
export function openDialog(title: string, primary: string, submit: () => Promise<unknown>, ...content: Child[]): void {
  const close = () => dialog.close();
  const form = createForm(
    () => submit().then(close),
    element("h2", {}, title),
    content,
    actions(primary, element("button", { type: "button", click: close }, "Cancel")),
  );
  const dialog: HTMLDialogElement = element("dialog", { "aria-label": title, close: () => dialog.remove() }, form);
  addEventListener("hashchange", close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
