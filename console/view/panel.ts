import { type Child, element } from "./dom.js";

/** A titled part of a page. `aside` stands at the other end of its title. */
export function panel(title: string, aside: Child, ...content: Child[]): HTMLElement {
  const header = element("header", {}, element("h2", {}, title), aside);
  return element("section", { class: "panel", "aria-label": title }, header, content);
}

export function pageHeading(title: Child, ...beside: Child[]): HTMLElement {
  return element("div", { class: "heading" }, element("h1", { tabindex: -1 }, title), beside);
}

export function textBlock(text: string): HTMLElement {
  return element("pre", { class: "text" }, text);
}

/** Something folded away until it is wanted. */
export function folded(title: string, ...content: Child[]): HTMLDetailsElement {
  return element("details", { class: "folded" }, element("summary", {}, title), content);
}
