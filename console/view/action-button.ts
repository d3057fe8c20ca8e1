import { type Child, element } from "./dom.js";
import { attempt } from "./problem.js";

interface Options {
  /** Is asked first, for what cannot be undone. */
  question?: string;
  style?: string;
  /** Tells it apart from the same button of other rows. */
  label?: string;
}

/** A button that does one thing, once on a double click, and says in `outlet` why that failed. */
export function actionButton(
  text: Child,
  outlet: HTMLElement,
  action: () => Promise<unknown>,
  { question, style, label }: Options = {},
): HTMLButtonElement {
  const button = element("button", { type: "button", class: style, "aria-label": label }, text);
  button.addEventListener("click", ({ detail }) => {
    if (detail <= 1 && (question === undefined || confirm(question))) void attempt(outlet, action);
  });
  return button;
}

export function buttonRow(...buttons: Child[]): HTMLElement {
  return element("div", { class: "actions" }, buttons);
}
