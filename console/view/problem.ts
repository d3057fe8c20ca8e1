import { problemOf, type Trouble } from "../api/service-error.js";
import { linkTo } from "./address.js";
import { element, fill } from "./dom.js";

/** An error in the service's own words, with its code and its place. */
export function problemView({ code, detail, path, errors = [], run_id }: Trouble): HTMLElement {
  const untold = errors.filter(({ message }) => !detail.includes(message));
  return element(
    "div",
    { class: "problem", role: "alert" },
    element(
      "p",
      { class: "place" },
      element("code", {}, code),
      path !== undefined && [" at ", element("code", {}, path)],
    ),
    element("p", {}, detail),
    untold.length > 0 &&
      element(
        "ul",
        {},
        untold.map(({ message }) => element("li", {}, message)),
      ),
    run_id !== undefined && element("a", { href: linkTo("runs", run_id) }, "Open the run"),
  );
}

/** Does something that may fail, and says why in `outlet`. It does nothing while the last attempt is under way. */
export async function attempt(outlet: HTMLElement, action: () => Promise<unknown>): Promise<void> {
  if (outlet.hasAttribute("data-busy")) return;
  outlet.toggleAttribute("data-busy", true);
  fill(outlet);
  try {
    await action();
  } catch (error) {
    fill(outlet, problemView(problemOf(error)));
    // A field that was given the focus for its fault is what should stay in view.
    if (document.activeElement?.ariaInvalid !== "true") outlet.scrollIntoView({ block: "nearest" });
  } finally {
    outlet.toggleAttribute("data-busy", false);
  }
}
