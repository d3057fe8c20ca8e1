import { element } from "./dom.js";

/** Says something briefly, on the screen and to a screen reader. It outlasts a change of page. */
export function announce(text: string): void {
  const note: HTMLElement = element("p", { animationend: () => note.remove() }, text);
  document.getElementById("announcements")?.replaceChildren(note);
}
