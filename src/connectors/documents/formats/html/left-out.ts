import type { ReadContext } from "../../document.js";
import { attribute, type Element, isElement, type Node, rawText } from "./dom.js";
import { isUnread } from "./inline.js";

/** In pixels. Icons, spacers and counters are no larger. */
const largestIcon = 48;
const wordsOfAPlace = 8;

const sourceOf = (element: Element) => attribute(element, "src")?.replace(/[?#].*/s, "");

export function warnOfFrame(frame: Element, context: ReadContext): void {
  const source = sourceOf(frame);
  if (source && attribute(frame, "height") !== "0") context.warn("Frames were not read", source);
}

/** An empty `alt` does not excuse a picture: editors write one wherever the author gave none. */
export function warnOfPicture(picture: Element, context: ReadContext): void {
  const sizes = ["width", "height"].flatMap((side) => /^\d+(?=(px)?$)/.exec(attribute(picture, side) ?? "")?.[0] ?? []);
  const isIcon = sizes.length > 0 && sizes.every((size) => Number(size) <= largestIcon);
  if (isIcon || /^(presentation|none)$/.test(attribute(picture, "role") ?? "")) return;
  const source = sourceOf(picture);
  context.warn(
    "Pictures were not read",
    source?.startsWith("data:") ? undefined : source?.split("/").at(-1) || undefined,
  );
}

/** Names each part of the page beside its main ones by its first words. */
export function warnOfTextOutside(root: Element, mains: ReadonlySet<Node>, context: ReadContext): void {
  const holders = new Set<unknown>();
  for (const main of mains)
    for (let node: Node["parentNode"] = main.parentNode; node && !holders.has(node); ) {
      holders.add(node);
      node = "parentNode" in node ? node.parentNode : null;
    }
  const visit = (node: Node) => {
    if (mains.has(node)) return;
    if (isElement(node) && holders.has(node)) return node.childNodes.forEach(visit);
    const words = shownText(node).trim().split(/\s+/, wordsOfAPlace).join(" ");
    if (/[\p{L}\p{N}]/u.test(words)) context.warn("Text outside the page's <main> was not read", `"${words}"`);
  };
  visit(root);
}

function shownText(node: Node): string {
  if (!isElement(node)) return rawText(node);
  return isUnread(node) ? "" : node.childNodes.map(shownText).join(" ");
}
